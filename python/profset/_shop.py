"""What the typed calls in `_commands` have in common."""

import json
from collections.abc import Callable
from typing import Any

from profset import _native
from profset._sources import is_path, source
from profset._table import Table

Keywords = dict[str, Any]


def joined_tables(keywords: Keywords) -> tuple[_native.Source | None, _native.Source | None]:
    """Takes the products and the customers out of `keywords`, where they are in memory."""

    def in_memory(name: str) -> _native.Source | None:
        given = keywords.get(name)
        return None if given is None or is_path(given) else source(keywords.pop(name))

    return in_memory("products"), in_memory("customers")


def read_shop(keywords: Keywords) -> _native.Shop:
    data = source(keywords.pop("data"), keywords.pop("labels"))
    tables = joined_tables(keywords)
    threads, quiet = keywords.pop("threads"), keywords.pop("quiet")
    return _native.Shop(data, keywords, tables, threads, quiet)


def write_summarised(write: Callable[..., str], keywords: Keywords) -> dict[str, Any]:
    """Calls something that writes a file, and gives its summary."""
    keywords.pop("self", None)
    path, threads = keywords.pop("path"), keywords.pop("threads")
    summary: dict[str, Any] = json.loads(write(path, keywords, threads))
    return summary


class ShopBase:
    def __init__(self, native: _native.Shop) -> None:
        self._native = native

    def __repr__(self) -> str:
        return "\n".join(map(_native.printable, self._native.notes()))

    def _run(self, command: str, keywords: Keywords) -> Table:
        del keywords["self"]
        carts = keywords.get("carts")
        carts = None if carts is None or is_path(carts) else list(keywords.pop("carts"))
        threads = keywords.pop("threads")
        return Table(self._native.run(command, keywords, threads, carts))
