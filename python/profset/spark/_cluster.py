"""Spark as the cluster that the Rust library drives, through the public DataFrame API alone.

The data travels as pieces: rows of a key and some bytes. The methods are those of Rust's
`profset::spread::Cluster`, which says what each must do.
"""

import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, reduce

import pyarrow
from pyspark.sql import Column, DataFrame, functions, types

from profset.spark import _worker

PIECES = types.StructType().add("key", types.IntegerType()).add("data", types.BinaryType())

_LABELS = (
    types.StringType
    | types.CharType
    | types.VarcharType
    | types.BooleanType
    | types.DateType
    | types.TimestampType
    | types.TimestampNTZType
)


@dataclass(frozen=True)
class Pieces:
    frame: DataFrame


class Cluster:
    def __init__(self, frame: DataFrame) -> None:
        fields = frame.schema.fields
        #: Each column's name, kind and type.
        self.columns = [(f.name, _kind(f.dataType), f.dataType.simpleString()) for f in fields]
        # By place, since a name may hold a dot or a backtick, or come twice.
        placed = frame.toDF(*(f"c{place}" for place in range(len(fields))))
        self._lines = placed.select(*map(_readable, placed.schema.fields))
        self._rows: Callable[[pyarrow.Table], DataFrame] | None = None

    def sample(self, rows: int) -> pyarrow.Table:
        return self._lines.limit(rows).toArrow().rename_columns([c[0] for c in self.columns])

    def count(self) -> int:
        return self._lines.count()

    def scan(self, columns: list[int], step: bytes) -> Pieces:
        lines = self._lines.select(*(f"c{place}" for place in columns))
        return Pieces(lines.mapInArrow(partial(_worker.scan, step), PIECES))

    def work(self, pieces: Pieces, step: bytes) -> Pieces:
        return Pieces(pieces.frame.mapInArrow(partial(_worker.work, step), PIECES))

    def deal(self, pieces: list[Pieces], keys: int) -> Pieces:
        together = reduce(lambda some, more: some.union(more), (each.frame for each in pieces))
        return Pieces(together.repartitionById(keys, "key"))

    def keep(self, pieces: Pieces) -> Pieces:
        kept = Pieces(pieces.frame.persist())
        weakref.finalize(kept, _release, kept.frame).atexit = False
        return kept

    def side(self, pieces: Pieces, below_zero: bool) -> Pieces:
        key = functions.col("key")
        if below_zero:
            return Pieces(pieces.frame.filter(key < 0).withColumn("key", -1 - key))
        return Pieces(pieces.frame.filter(key >= 0))

    def collect(self, pieces: Pieces) -> list[bytes]:
        data: list[bytes] = pieces.frame.select("data").toArrow()["data"].to_pylist()
        return data

    def give_rows(self, pieces: Pieces, step: bytes, sort: tuple[int, bool] | None) -> None:
        def rows(empty: pyarrow.Table) -> DataFrame:
            schema = self._frame_of(empty).schema
            frame = pieces.frame.mapInArrow(partial(_worker.rows, step, empty.schema), schema)
            if sort is None:
                return frame
            column, is_descending = frame[sort[0]], sort[1]
            order = column.desc_nulls_last() if is_descending else column.asc_nulls_last()
            return frame.orderBy(order)

        self._rows = rows

    def result(self, table: pyarrow.Table) -> DataFrame:
        """The rows of a command: those that it left on the cluster, or else those of `table`."""
        rows, self._rows = self._rows, None
        return rows(table) if rows else self._frame_of(table)

    def _frame_of(self, table: pyarrow.Table) -> DataFrame:
        if len(table) > 0:
            return self._lines.sparkSession.createDataFrame(table)
        # Spark Connect takes no types from a table without rows.
        return self._frame_of(pyarrow.Table.from_pylist([{}], table.schema)).limit(0)


def _release(frame: DataFrame) -> None:
    # A session that has stopped has let go of everything already.
    with suppress(Exception):
        frame.unpersist()


def _kind(of: types.DataType) -> str:
    if isinstance(of, types.ArrayType):
        return "list" if _kind(of.elementType) in ("number", "label") else "other"
    if isinstance(of, types.NumericType):
        return "number"
    return "label" if isinstance(of, _LABELS) else "other"


def _readable(field: types.StructField) -> Column:
    column = functions.col(field.name)
    if _kind(field.dataType) == "other":
        column = functions.lit(None).cast("string")
    elif isinstance(field.dataType, types.TimestampType):
        # The clock of the session's time zone, as `show` prints it.
        column = column.cast("timestamp_ntz")
    return column.alias(field.name)
