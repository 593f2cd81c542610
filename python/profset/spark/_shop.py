"""Reading a Spark DataFrame, and asking about it."""

from threading import Lock
from typing import Any, Unpack

import pyarrow
from pyspark.sql import DataFrame

from profset import _native
from profset._commands import Commands, ReadKeywords
from profset._shop import Keywords, joined_tables
from profset._table import Table
from profset.spark._cluster import Cluster


class Shop(Commands[DataFrame]):
    """Receipts that `read` has read. They stay cached on the cluster while this object lives."""

    def __init__(self, cluster: Cluster, native: _native.SpreadShop) -> None:
        self._cluster, self._native, self._turn = cluster, native, Lock()
        #: The summary of the latest command. Its `notes` say in words what was chosen.
        self.summary: dict[str, Any] = {}

    def __repr__(self) -> str:
        return "\n".join(map(_native.printable, self._native.notes()))

    def _run(self, command: str, keywords: Keywords) -> DataFrame:
        del keywords["self"]
        with self._turn:
            table = self._native.run(command, keywords, keywords.pop("threads"))
            self.summary = Table(table).summary
            return self._cluster.result(pyarrow.table(table.arrow(True)))


def read(frame: DataFrame, *, parts: int | None = None, **options: Unpack[ReadKeywords]) -> Shop:
    """Reads receipt lines, or baskets in an array column, with the keywords of `profset.read`.

    Args:
        parts: How many tasks each stage has [default: from the number of rows].
    """
    if not isinstance(frame, DataFrame):
        raise TypeError(f"cannot read a {type(frame).__name__} on Spark; profset.read takes it")
    keywords: Keywords = {
        name: value.toArrow() if isinstance(value, DataFrame) else value
        for name, value in options.items()
    }
    cluster, tables = Cluster(frame), joined_tables(keywords)
    return Shop(cluster, _native.SpreadShop(cluster, cluster.columns, keywords, tables, parts))
