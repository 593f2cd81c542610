"""Times every command on inputs of several sizes and shapes, and ranks them against reading.

Each command runs through the command line, to CSV, and on a shop that Python has already read.
Python then writes the result in every format. A last table has the formats on large results, which
the command line streams.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import pandas  # noqa: F401  (`to_pandas` would import it on the clock)
import polars  # noqa: F401
import pyarrow  # noqa: F401

import profset
from measuring import Run, data_folder, print_header, print_row, run

Options = dict[str, Any]

FORMATS = ["csv", "json", "parquet", "xlsx"]

#: Made-up shops, in shapes other than the default of `sample`.
SAMPLES = {
    "tiny": {"lines": 300, "seed": 5},
    "usual": {"lines": 200_000, "seed": 6, "product_count": 4_000, "customer_count": 1_500},
    "ten-times": {"lines": 2_000_000, "seed": 7, "product_count": 4_000, "customer_count": 15_000},
}
PUBLIC = [
    "ta-feng-categories",
    "ta-feng-customers",
    "journey-categories",
    "journey-customers",
]


@dataclass(frozen=True)
class Input:
    """A file, how to read it, and what the commands that need an option are given."""

    name: str
    path: Path
    options: Options = field(default_factory=dict)
    #: A share of the baskets at which there are many patterns, but not millions.
    support: float = 0.0002
    during: str = "2025-03-31..2025-04-27"


def find_input(name: str, scratch: Path) -> Input:
    if name in SAMPLES:
        path = scratch / f"{name}.csv"
        run(["profset", "sample", *words(SAMPLES[name]), "-o", path])
        return Input(name, path)
    shops, by_customer = data_folder() / "shops", name.endswith("customers")
    options: Options = {"unit": "customer"} if by_customer else {"level": "category"}
    if name.startswith("ta-feng"):
        options |= {"quantity": "AMOUNT", "revenue": "SALES_PRICE", "cost": "ASSET"}
        options |= {"category": "PRODUCT_SUBCLASS"}
        return Input(name, shops / "ta_feng.csv.gz", options, 0.0005, "2001-01-08..2001-01-21")
    options |= {"products": shops / "journey" / "products.parquet"}
    path, support = shops / "journey" / "transactions.parquet", 0.08 if by_customer else 0.002
    return Input(name, path, options, support, "2017-06-01..2017-06-28")


def requests(source: Input) -> Iterator[tuple[str, Options]]:
    """Each command with no option, and the miners again with a threshold."""
    plain = "inspect items itemsets rules utility bundles classes customers select curve report"
    yield from ((command, {}) for command in plain.split())
    often = {"min_support": source.support}
    yield "itemsets", often
    yield "itemsets", often | {"kind": "closed"}
    yield "rules", often | {"min_confidence": 0.5}
    yield "rules", {"instead": True}
    yield "utility", often
    yield "bundles", often
    yield "recommend", {"for_customers": True}
    # The rest need each customer's visits, or their dates.
    if source.options.get("unit") != "customer":
        yield "recommend", {"evaluate": True}
        yield "compare", {"during": source.during}
        yield "sequences", {}
        yield "sequences", {"top": 10_000, "kind": "all"}
        yield "sequences", {"top": 10_000, "kind": "closed"}


def words(options: Options) -> list[str]:
    flags = {"--" + key.replace("_", "-"): value for key, value in options.items()}
    return [flag if value is True else f"{flag}={value}" for flag, value in flags.items()]


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def in_python(shop: profset.Shop, command: str, options: Options, scratch: Path) -> list[str]:
    """The rows, the seconds of the call, and the seconds to give its result in each way."""
    if command == "report":
        page, book = (seconds(partial(shop.report, scratch / f"r.{e}")) for e in ["html", "xlsx"])
        return ["", f"{page:.3f}", "", "", "", f"{book:.3f}", "", ""]
    start = time.perf_counter()
    table = getattr(shop, command)(**options)
    times = [f"{time.perf_counter() - start:.3f}"]
    writes = [partial(table.write, scratch / f"result.{format}") for format in FORMATS]
    for place, give in enumerate([*writes, table.to_pandas, table.to_polars]):
        is_too_long = place == FORMATS.index("xlsx") and len(table) > 200_000
        times.append("" if is_too_long else f"{seconds(give):.3f}")
    return [f"{len(table):,}", *times]


def time_commands(source: Input, args: argparse.Namespace, scratch: Path) -> dict[str, float]:
    """Prints one input's table, and returns each request's time over that of `inspect`."""

    def through_command_line(command: str, options: Options) -> Run:
        output = scratch / ("result.html" if command == "report" else "result.csv")
        return run(
            ["profset", command, source.path, *words(source.options | options), "-o", output]
        )

    reading = min(through_command_line("inspect", {}).seconds for _ in range(2))
    shop = None if args.no_python else profset.read(source.path, quiet=True, **source.options)
    python = ["Rows", "Python s", *FORMATS, "pandas", "Polars"] if shop else []
    print(f"\n{source.name}\n")
    print_header("Command", "s", "CPU s", *python)
    ratios = {}
    for command, options in requests(source):
        if args.command and command not in args.command:
            continue
        label = " ".join([command, *words(options)])
        done = through_command_line(command, options)
        cells = in_python(shop, command, options, scratch) if shop else []
        figures = f"{done.seconds:.3f}", f"{done.cpu_seconds:.2f}"
        print_row(f"`{label}`", *figures, *cells)
        ratios[f"{source.name} `{label}`"] = done.seconds / reading
    return ratios


def time_formats(scratch: Path) -> None:
    path = find_input("usual", scratch).path
    print("\nformats\n")
    print_header("Command", *(f"{format} s" for format in ["table", *FORMATS]))
    for line in [
        "sample --lines=200000",
        "sample --lines=2000000",
        "itemsets --min-count=2",
        "rules --min-count=3",
        "rules --min-count=2 --min-confidence=0.5 --max-consequent=1",
    ]:
        command, *options = line.split()
        inputs = [] if command == "sample" else [path]
        times = []
        for format in ["table", *FORMATS]:
            limit = [f"--format={format}", "-o", str(scratch / "result")]
            try:
                times.append(f"{run(['profset', command, *inputs, *options, *limit]).seconds:.3f}")
            except RuntimeError as error:
                if "a sheet holds" not in str(error):
                    raise
                times.append("too many rows")
        print_row(f"`{line}`", *times)


def main() -> None:
    parts = [*SAMPLES, *PUBLIC, "formats"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=parts, help="may be repeated")
    parser.add_argument("--command", action="append", help="run only this one; may be repeated")
    parser.add_argument("--no-python", action="store_true", help="time the command line alone")
    args = parser.parse_args()
    ratios: dict[str, float] = {}
    with tempfile.TemporaryDirectory() as folder:
        for part in args.part or parts:
            if part == "formats":
                time_formats(Path(folder))
            else:
                ratios |= time_commands(find_input(part, Path(folder)), args, Path(folder))
    print()
    print_header("Slowest against reading the input", "Times as long")
    for label in sorted(ratios, key=ratios.__getitem__, reverse=True)[:12]:
        print_row(label, f"{ratios[label]:.1f}")


if __name__ == "__main__":
    main()
