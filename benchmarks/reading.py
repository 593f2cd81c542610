"""Times profset reading receipt lines against Polars reading and grouping the same file.

profset runs twice: as the whole `profset inspect` process, and as `profset.read` in this Python,
where Polars runs too. Arguments choose the files whose names have one of them.
"""

import gzip
import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import polars as pl

import profset
from measuring import data_folder, print_header, print_row, run

TRIES = 5
SAMPLES = {"1m": 1_000_000, "10m": 10_000_000}
FORMATS = ("csv", "parquet")


@dataclass(frozen=True)
class Workload:
    path: Path
    basket: list[str]
    item: str
    #: Whether Polars must be told that the ids in a CSV are text.
    has_text_ids: bool = False
    options: dict[str, Any] = field(default_factory=dict)

    def as_process(self) -> None:
        words = [word for name, value in self.options.items() for word in (f"--{name}", value)]
        run(["profset", "inspect", self.path, *words])

    def in_python(self) -> None:
        profset.read(self.path, quiet=True, **self.options)

    def with_polars(self) -> None:
        if self.path.suffix == ".parquet":
            lines = pl.read_parquet(self.path)
        else:
            ids = [*self.basket, self.item] if self.has_text_ids else []
            lines = pl.read_csv(self.path, schema_overrides=dict.fromkeys(ids, pl.String))
        lines.group_by(self.basket).agg(self.item)


def public(scratch: Path, is_wanted: Callable[[Path], bool]) -> Iterator[Workload]:
    shops = data_folder() / "shops"
    money = {"quantity": "AMOUNT", "revenue": "SALES_PRICE", "cost": "ASSET"}
    visit = ["CUSTOMER_ID", "TRANSACTION_DT"]
    for packed in [
        Workload(shops / "ta_feng.csv.gz", visit, "PRODUCT_ID", True, money),
        Workload(shops / "online_retail.csv.gz", ["InvoiceNo"], "StockCode", True),
    ]:
        yield packed
        if is_wanted(path := scratch / packed.path.stem):
            path.write_bytes(gzip.decompress(packed.path.read_bytes()))
            yield replace(packed, path=path)
    yield Workload(shops / "journey" / "transactions.parquet", ["basket_id"], "product_id")


def samples(scratch: Path, is_wanted: Callable[[Path], bool]) -> Iterator[Workload]:
    """Files of `profset sample`, and their rows as Polars writes them after a shuffle."""
    names = [(size, order) for size in SAMPLES for order in ("sorted", "shuffled")]
    for size, order in names:
        for path in filter(is_wanted, (scratch / f"{size}_{order}.{it}" for it in FORMATS)):
            made = path if order == "sorted" else scratch / "rows.parquet"
            run(["profset", "sample", "--lines", str(SAMPLES[size]), "--seed", "21", "-o", made])
            if order == "shuffled":
                shuffle(made, path)
            yield Workload(path, ["receipt_id"], "product_id")
            path.unlink()


def shuffle(source: Path, to: Path) -> None:
    rows = pl.read_parquet(source).sample(fraction=1, shuffle=True, seed=21)
    if to.suffix == ".parquet":
        rows.write_parquet(to)
    else:
        rows.write_csv(to, datetime_format="%Y-%m-%d %H:%M:%S")


def main() -> None:
    def is_wanted(path: Path) -> bool:
        return any(part in path.name for part in sys.argv[1:] or [""])

    print_header("File", "Process s", "In Python s", "Polars s", "Process", "In Python")
    with tempfile.TemporaryDirectory() as scratch:
        for source in (public, samples):
            for work in source(Path(scratch), is_wanted):
                if is_wanted(work.path):
                    ways = (work.as_process, work.in_python, work.with_polars)
                    *ours, theirs = (min(timeit.repeat(it, number=1, repeat=TRIES)) for it in ways)
                    seconds = (f"{it:.3f}" for it in (*ours, theirs))
                    print_row(work.path.name, *seconds, *(f"{theirs / it:.2f}×" for it in ours))


if __name__ == "__main__":
    main()
