"""Times the whole `profset inspect` process against Polars reading and grouping the same file."""

import gzip
import tempfile
import timeit
from functools import partial
from pathlib import Path

import polars as pl

from measuring import data_folder, print_header, print_row, run

TA_FENG = ["--quantity", "AMOUNT", "--revenue", "SALES_PRICE", "--cost", "ASSET"]

#: The file, profset's options, and the columns of the basket and the item.
WORKLOADS = [
    ("ta_feng.csv.gz", TA_FENG, ["CUSTOMER_ID", "TRANSACTION_DT"], "PRODUCT_ID"),
    ("online_retail.csv.gz", [], ["InvoiceNo"], "StockCode"),
    ("journey/transactions.parquet", [], ["basket_id"], "product_id"),
]
TRIES = 5


def with_polars(path: Path, basket: list[str], item: str) -> None:
    if path.suffix == ".parquet":
        lines = pl.read_parquet(path)
    else:
        lines = pl.read_csv(path, schema_overrides=dict.fromkeys([*basket, item], pl.String))
    lines.group_by(basket).agg(item)


def main() -> None:
    print_header("File", "profset s", "Polars s", "Ratio")
    with tempfile.TemporaryDirectory() as scratch:
        for name, options, basket, item in WORKLOADS:
            paths = [data_folder() / "shops" / name]
            if name.endswith(".gz"):
                paths.append(Path(scratch) / paths[0].stem)
                paths[1].write_bytes(gzip.decompress(paths[0].read_bytes()))
            for path in paths:
                ours = min(
                    run(["profset", "inspect", path, *options]).seconds for _ in range(TRIES)
                )
                peer = partial(with_polars, path, basket, item)
                theirs = min(timeit.repeat(peer, number=1, repeat=TRIES))
                print_row(path.name, f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.2f}×")


if __name__ == "__main__":
    main()
