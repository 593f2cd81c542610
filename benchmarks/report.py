"""Times the whole `profset report` process, and takes its peak memory."""

import argparse
import statistics
import tempfile
from pathlib import Path

from measuring import data_folder, print_header, print_row, run

TA_FENG = ["--quantity=AMOUNT", "--revenue=SALES_PRICE", "--cost=ASSET"]


def measure(name: str, lines: int, inputs: list[str | Path], repeats: int, page: Path) -> None:
    runs = [run(["profset", "report", *inputs, "-o", page]) for _ in range(repeats)]
    seconds = statistics.median(done.seconds for done in runs)
    peak = max(done.peak_mb for done in runs)
    print_row(name, f"{lines:,}", f"{seconds:.1f}", f"{peak:,.0f}", f"{peak * 2**20 / lines:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, nargs="*", default=[10**7, 10**8], help="of `sample`")
    parser.add_argument("--repeats", type=int, default=3, help="take the median of this many runs")
    args = parser.parse_args()
    shops = data_folder() / "shops"
    journey = shops / "journey"
    public: list[tuple[str, int, list[str | Path]]] = [
        ("Ta-Feng", 817_741, [shops / "ta_feng.csv.gz", *TA_FENG]),
        (
            "Journey",
            1_469_307,
            [journey / "transactions.parquet", "--products", journey / "products.parquet"],
        ),
        ("Online Retail", 541_909, [shops / "online_retail.csv.gz"]),
    ]
    print_header("Data", "Lines", "s", "Peak MB", "Bytes a line")
    with tempfile.TemporaryDirectory() as folder:
        page, made_up = Path(folder) / "report.html", Path(folder) / "sample.parquet"
        for name, lines, inputs in public:
            measure(name, lines, inputs, args.repeats, page)
        for lines in args.lines:
            run(["profset", "sample", f"--lines={lines}", "-o", made_up])
            measure("`sample`", lines, [made_up], args.repeats, page)


if __name__ == "__main__":
    main()
