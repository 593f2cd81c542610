"""Handing Python's kinds of data to the reader. No library is imported unless its data is given."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from profset._errors import InputError
from profset._native import Source


def is_path(data: object) -> bool:
    return isinstance(data, str | PathLike)


def source(data: Any, labels: Iterable[Any] | None = None) -> Source:
    """`data` for the reader, where `labels` names the columns of a matrix."""
    library = type(data).__module__.partition(".")[0]
    is_matrix = hasattr(data, "tocsr") or (
        library == "numpy" and data.ndim == 2 and data.dtype.kind in "biuf"
    )
    if is_matrix:
        if labels is None and library == "numpy" and (data > 1).any():
            raise InputError(
                "the array's numbers may be quantities or item ids; for quantities pass labels= to "
                "name its columns, and for ids pass array.tolist()"
            )
        return matrix(data, labels)
    if labels is not None:
        raise TypeError("labels names the columns of a matrix, and the data is not one")
    if is_path(data):
        return Source.paths([data])
    if hasattr(data, "iloc") and data.ndim == 2:
        return _pandas_frame(data)
    if library == "polars":
        data = data.collect() if hasattr(data, "collect") else data
        data = data.to_frame() if hasattr(data, "to_frame") else data
    if hasattr(data, "__arrow_c_stream__") and not hasattr(data, "iloc"):
        return Source.stream(data)
    if isinstance(data, Mapping):
        if len(set(map(len, data.values()))) > 1:
            raise InputError("the dict's columns differ in length; for baskets, pass its values()")
        return Source.columns([(str(name), "objects", column) for name, column in data.items()])
    if not isinstance(data, Iterable) or isinstance(data, bytes):
        raise TypeError(
            f"cannot read a {type(data).__name__}; give a path, a frame, a matrix or lists of items"
        )
    members = data if isinstance(data, list) else list(data)
    if members and all(map(is_path, members)):
        return Source.paths(members)
    return Source.lists(members)


def matrix(data: Any, labels: Iterable[Any] | None) -> Source:
    """A dense or sparse matrix with a row for each basket and a column for each item."""
    import numpy

    if hasattr(data, "tocsr"):
        rows = data.tocsr()
        starts, columns, counts = rows.indptr, rows.indices, rows.data
    else:
        cells = numpy.ascontiguousarray(data).ravel()
        places = numpy.flatnonzero(cells)
        starts = numpy.searchsorted(places, numpy.arange(data.shape[0] + 1) * data.shape[1])
        columns, counts = places % max(data.shape[1], 1), cells[places]
    return Source.matrix(
        numpy.ascontiguousarray(starts, dtype="int64"),
        numpy.ascontiguousarray(columns, dtype="uint32"),
        None if (counts == 1).all() else numpy.ascontiguousarray(counts, dtype="float64"),
        list(range(data.shape[1]) if labels is None else labels),
        data.shape[1],
    )


def frame_cells(frame: Any) -> Any:
    """A pandas frame as a matrix, which is sparse if the frame is."""
    return frame.sparse.to_coo() if hasattr(frame, "sparse") else frame.to_numpy()


def _pandas_frame(frame: Any) -> Source:
    kinds = {dtype.kind if _is_numpy(dtype) else "other" for dtype in frame.dtypes}
    # Arrow's column names are text, so labels of another type go by way of a matrix.
    has_typed_labels = frame.columns.inferred_type != "string" and kinds <= set("biuf")
    is_pivoted = frame.columns.name is not None
    if frame.size and (
        hasattr(frame, "sparse")
        or kinds == {"b"}
        or (has_typed_labels and (is_pivoted or frame.isin((0, 1)).all(axis=None)))
    ):
        return matrix(frame_cells(frame.fillna(0) if "f" in kinds else frame), frame.columns)
    keys = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(level=keys) if keys else frame
    return Source.columns([(str(name), *_pandas_column(column)) for name, column in frame.items()])


def _is_numpy(dtype: Any) -> bool:
    return type(dtype).__module__.startswith("numpy")


def _pandas_column(column: Any) -> tuple[str, Any]:
    """How the reader should take a column, and its values. Numbers are not copied."""
    import numpy

    if getattr(column.dtype, "storage", None) == "pyarrow":
        return "stream", column.array.__arrow_array__()
    if column.dtype.kind == "M":
        # The shop's own clock counts, not the zone.
        times = column.dt.tz_localize(None).to_numpy("datetime64[s]")
        return "seconds", numpy.ascontiguousarray(times).view("int64")
    if _is_numpy(column.dtype) and column.dtype.kind in "biuf":
        return "buffer", numpy.ascontiguousarray(column.to_numpy())
    return "objects", column.tolist()
