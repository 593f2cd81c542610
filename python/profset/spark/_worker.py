"""What runs on the executors: handing Arrow batches to the Rust library, and back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import pyarrow
from pyspark import TaskContext

from profset import _native

Batches = Iterable[pyarrow.RecordBatch]

#: Lines are dealt out in lots of this many bytes, so that each part's share is worth sending.
LOT = 64 << 20


def scan(step: bytes, batches: Batches) -> Iterator[pyarrow.RecordBatch]:
    lot, size = [], 0
    for batch in batches:
        lot.append(batch)
        size += batch.get_total_buffer_size()
        if size >= LOT:
            yield _batch(_native.step_scan(step, pyarrow.Table.from_batches(lot)))
            lot, size = [], 0
    if lot:
        yield _batch(_native.step_scan(step, pyarrow.Table.from_batches(lot)))


def work(step: bytes, batches: Batches) -> Iterator[pyarrow.RecordBatch]:
    for key, pieces in _by_key(batches):
        yield _batch(_native.step_work(step, key, pieces, _threads()))


def rows(step: bytes, schema: pyarrow.Schema, batches: Batches) -> Iterator[pyarrow.RecordBatch]:
    for key, pieces in _by_key(batches):
        # Spark has no dictionaries, so the labels are written out, one batch at a time.
        for batch in pyarrow.table(_native.step_rows(step, key, pieces, _threads())).to_batches():
            yield batch.cast(schema)


def _by_key(batches: Batches) -> Iterable[tuple[int, list[bytes]]]:
    pieces = defaultdict(list)
    for batch in batches:
        for key, data in zip(batch["key"].to_pylist(), batch["data"].to_pylist(), strict=True):
            pieces[key].append(data)
    return pieces.items()


def _batch(pieces: list[tuple[int, bytes]]) -> pyarrow.RecordBatch:
    keys = pyarrow.array([key for key, _ in pieces], pyarrow.int32())
    data = pyarrow.array([data for _, data in pieces], pyarrow.binary())
    return pyarrow.record_batch({"key": keys, "data": data})


def _threads() -> int:
    task = TaskContext.get()
    return max(1, int(task.cpus())) if task else 1
