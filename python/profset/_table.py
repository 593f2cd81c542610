"""The result of a command."""

import gc
import html
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any

from profset import _native

if TYPE_CHECKING:
    import pandas
    import polars

_SHOWN_ROWS = 10


@contextmanager
def collection_paused() -> Iterator[None]:
    """Making millions of lists starts the cycle collector again and again, to no purpose."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Table:
    """Rows, held as Arrow, and their summary. `pyarrow.table(result)` and DuckDB copy nothing.

    >>> import profset
    >>> itemsets = profset.read([[1, 2], [1, 2, 3], [1]]).itemsets(min_count=2)
    >>> len(itemsets), itemsets.summary["baskets"]
    (3, 3)
    """

    def __init__(self, native: _native.Table) -> None:
        self._native = native

    def __len__(self) -> int:
        return len(self._native)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The limits chosen and the figures that go with the rows. `notes` says them in words."""
        summary: dict[str, Any] = json.loads(self._native.summary())
        return summary

    @property
    def columns(self) -> list[str]:
        """The names of the columns."""
        return self._native.column_names()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._native.arrow(False).__arrow_c_stream__(requested_schema)

    def to_pandas(self) -> "pandas.DataFrame":
        """The rows as a pandas frame, with each itemset as a list. It needs no pyarrow.

        >>> import profset
        >>> profset.read([["tea", "milk"]]).itemsets(min_count=1, min_len=2).to_pandas()
                 items  count  support
        0  [milk, tea]      1      1.0
        """
        import numpy
        import pandas

        def column(place: int) -> Any:
            if numbers := self._native.numbers(place):
                return numpy.frombuffer(numbers[1], dtype=numbers[0])
            values = self._native.objects(place)
            if values and isinstance(values[0], list):
                return numpy.fromiter(values, dtype=object, count=len(values))
            is_integer = None in values and any(type(value) is int for value in values)
            return pandas.Series(values, dtype="Int64" if is_integer else None)

        with collection_paused():
            columns = {name: column(place) for place, name in enumerate(self.columns)}
        return pandas.DataFrame(columns, copy=False)

    def to_polars(self) -> "polars.DataFrame":
        """The rows as a Polars frame, with each itemset as a list.

        >>> import profset
        >>> profset.read([[7, 9]]).itemsets(min_count=1, min_len=2).to_polars()["items"].to_list()
        [[7, 9]]
        """
        import polars

        return polars.DataFrame(self._native.arrow(True))

    def to_dicts(self) -> list[dict[str, Any]]:
        """The rows as plain dictionaries.

        >>> import profset
        >>> profset.read([["tea"]]).itemsets(min_count=1).to_dicts()
        [{'items': ['tea'], 'count': 1, 'support': 1.0}]
        """
        names = self.columns
        with collection_paused():
            rows = zip(*map(self._native.objects, range(len(names))), strict=True)
            return [dict(zip(names, row, strict=True)) for row in rows]

    def write(self, path: str | PathLike[str]) -> None:
        """Writes a .csv, .json, .parquet or .xlsx file, whole or not at all.

        >>> import profset
        >>> profset.read([["tea", "milk"]]).rules(min_count=1).write("rules.xlsx")
        """
        self._native.write(path)

    def _footer(self) -> list[str]:
        shown = f", the first {_SHOWN_ROWS} shown" if len(self) > _SHOWN_ROWS else ""
        return [f"{len(self):,} row{'' if len(self) == 1 else 's'}{shown}.", *self.summary["notes"]]

    def __repr__(self) -> str:
        return "\n".join(
            [self._native.render(_SHOWN_ROWS), *map(_native.printable, self._footer())]
        )

    def _repr_html_(self) -> str:
        def cell(tag: str, text: str, is_number: bool) -> str:
            side = "right" if is_number else "left"
            return f'<{tag} style="text-align: {side}">{html.escape(text)}</{tag}>'

        columns = self._native.display(_SHOWN_ROWS)
        head = "".join(cell("th", name, is_number) for name, is_number, _ in columns)
        cells = [[cell("td", text, is_number) for text in texts] for _, is_number, texts in columns]
        body = "".join(f"<tr>{''.join(row)}</tr>" for row in zip(*cells, strict=True))
        footer = html.escape(" ".join(self._footer()))
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        # The classes keep a notebook from setting text between dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}<p>{footer}</p></div>'
