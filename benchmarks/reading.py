"""Time `profset inspect`, as a whole process, against Polars reading and grouping the same file.

Usage: python benchmarks/reading.py [--binary target/release/profset]
"""

import argparse
import gzip
import subprocess
import tempfile
import timeit
from functools import partial
from pathlib import Path

import polars as pl
from measuring import data_folder

TA_FENG = ["--quantity", "AMOUNT", "--revenue", "SALES_PRICE", "--cost", "ASSET"]

# The file, profset's options, and the columns of the basket and the item.
WORKLOADS = [
    ("ta_feng.csv.gz", TA_FENG, ["CUSTOMER_ID", "TRANSACTION_DT"], "PRODUCT_ID"),
    ("online_retail.csv.gz", [], ["InvoiceNo"], "StockCode"),
    ("journey/transactions.parquet", [], ["basket_id"], "product_id"),
]


def with_polars(path: Path, basket: list[str], item: str) -> None:
    if path.suffix == ".parquet":
        lines = pl.read_parquet(path)
    else:
        lines = pl.read_csv(path, schema_overrides=dict.fromkeys([*basket, item], pl.String))
    lines.group_by(basket).agg(item)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/profset")
    arguments = parser.parse_args()
    print(f"{'file':<24}{'profset':>9}{'Polars':>9}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as scratch:
        for name, options, basket, item in WORKLOADS:
            paths = [data_folder() / "shops" / name]
            if name.endswith(".gz"):
                paths.append(Path(scratch) / paths[0].stem)
                paths[1].write_bytes(gzip.decompress(paths[0].read_bytes()))
            for path in paths:
                command = [arguments.binary, "inspect", str(path), *options]
                run = partial(subprocess.run, command, check=True, capture_output=True)
                ours = min(timeit.repeat(run, number=1, repeat=5))
                peer = partial(with_polars, path, basket, item)
                theirs = min(timeit.repeat(peer, number=1, repeat=5))
                print(f"{path.name:<24}{ours:>9.3f}{theirs:>9.3f}{theirs / ours:>7.2f}")


if __name__ == "__main__":
    main()
