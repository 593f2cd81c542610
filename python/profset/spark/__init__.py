"""The same calls on a Spark DataFrame, giving Spark DataFrames. docs/spark.md is the manual."""

try:
    import pyarrow  # noqa: F401
    import pyspark  # noqa: F401
except ImportError as missing:
    raise ImportError(
        f"profset.spark needs {missing.name}; install it with: pip install 'profset[spark]'"
    ) from missing

from profset.spark._shop import Shop, read

__all__ = ["Shop", "read"]
