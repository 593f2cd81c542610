"""Times the search of `profset select` beside plain HiGHS on the exported model."""

import argparse
import hashlib
import json
import multiprocessing
import statistics
import tempfile
import time
from pathlib import Path

import highspy

from journey import cleaned_journey
from measuring import data_folder, print_row, run

TA_FENG = (
    "--basket CUSTOMER_ID,TRANSACTION_DT --item PRODUCT_ID --category PRODUCT_SUBCLASS"
    " --customer CUSTOMER_ID --time TRANSACTION_DT --quantity AMOUNT --revenue SALES_PRICE"
    " --cost ASSET"
)
LIMITS = ["--size 50", "--size 500", "--size 3000", "--per-category 1"]
MIXED = "--size {} --min-per-category 1 --max-per-category 10"


def solve(model: Path, limit: float) -> tuple[float, float | None]:
    """HiGHS's seconds, not counting reading, and its objective if it proved one."""
    highs = highspy.Highs()  # type: ignore[no-untyped-call]
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("mip_rel_gap", 0.0)
    highs.setOptionValue("time_limit", limit)
    highs.readModel(str(model))
    wall, processor = time.perf_counter(), time.process_time()
    highs.run()
    # Other work on the machine must not count against it.
    seconds = min(time.perf_counter() - wall, time.process_time() - processor, limit)
    proven = highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return seconds, highs.getObjectiveValue() if proven else None


def peer(model: Path, limit: float, cache: Path) -> tuple[float, float | None]:
    """`solve` in a process of its own, because HiGHS overruns its limit."""
    saved = cache / f"{hashlib.sha256(model.read_bytes()).hexdigest()}-{limit}.json"
    if not saved.exists():
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            try:
                result = pool.apply_async(solve, (model, limit)).get(2 * limit + 5)
            except multiprocessing.TimeoutError:
                result = (limit, None)
        saved.write_text(json.dumps(result))
    seconds, objective = json.loads(saved.read_text())
    return seconds, objective


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--limit", type=float, default=20, help="seconds for each run of HiGHS")
    parser.add_argument("--counts", type=int, nargs="+", default=[100, 30, 10])
    parser.add_argument("--cache", type=Path, help="a folder that keeps the results of HiGHS")
    options = parser.parse_args()

    print_row("Data", "Count", "Limits", "Allocation s", "Search s", "HiGHS s", "Ratio")
    print_row(*["---"] * 7)
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        journey, model = Path(folder, "journey.parquet"), Path(folder, "model.lp")
        cleaned_journey().to_parquet(journey, index=False)
        shops: list[tuple[str, list[str | Path], int]] = [
            ("Ta-Feng", [data_folder() / "shops" / "ta_feng.csv.gz", *TA_FENG.split()], 3000),
            ("Journey", [journey], 1000),
        ]
        for name, source, mixed_size in shops:
            for count in options.counts:
                for limits in [*LIMITS, MIXED.format(mixed_size)]:
                    words = f"--min-count {count} {limits} --holdout 0 --timings --format json"
                    ours = run(["profset", "select", *source, *words.split(), "--export", model])
                    summary = json.loads(ours.stdout)["summary"]
                    seconds, objective = peer(model, options.limit, options.cache or Path(folder))
                    agrees = objective is None or abs(objective - summary["objective"]) < 0.01
                    if summary["status"] != "optimal" or not agrees:
                        raise SystemExit(f"{name} {words}: not proven, or not HiGHS's {objective}")
                    took = summary["seconds"]
                    ratios.append(seconds / took["search"])
                    theirs = f"{'>' if objective is None else ''}{seconds:.2f}"
                    times = f"{took['allocation']:.3f}", f"{took['search']:.4f}", theirs
                    print_row(name, count, f"`{limits}`", *times, f"{ratios[-1]:.0f}")
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.0f}, least {min(ratios):.1f}")


if __name__ == "__main__":
    main()
