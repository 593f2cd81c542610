"""Times profset against MLlib's FPGrowth on one cluster, from Parquet to every row of a result."""

import argparse
import math
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from threading import Timer

from pyspark.ml.fpm import FPGrowth
from pyspark.sql import DataFrame, Observation, SparkSession, functions

import local_cluster
import profset
import profset.spark
from measuring import data_folder, print_header, print_row

CONFIDENCE = 0.1
DATA = ("journey", "sample")


@dataclass(frozen=True)
class Run:
    """A run that was stopped has only its seconds."""

    seconds: float
    reading: float | None
    rows: int | None

    def __str__(self) -> str:
        if self.reading is None:
            return f"over {self.seconds:.0f}"
        return f"{self.seconds:.1f} ({self.reading:.1f})"


def made(result: DataFrame) -> int:
    """Has every cell of a result made, and counts the rows."""
    rows = Observation()
    counted = result.observe(rows, functions.count(functions.lit(1)).alias("rows"))
    counted.write.format("noop").mode("overwrite").save()
    return int(rows.get["rows"])


def with_profset(lines: DataFrame, command: str, count: int) -> tuple[float, int]:
    start = time.perf_counter()
    shop = profset.spark.read(lines, basket="basket", item="item")
    reading = time.perf_counter() - start
    if command == "itemsets":
        return reading, made(shop.itemsets(min_count=count))
    return reading, made(shop.rules(min_count=count, min_confidence=CONFIDENCE, max_consequent=1))


def with_mllib(lines: DataFrame, command: str, count: int) -> tuple[float, int]:
    start = time.perf_counter()
    baskets = lines.groupBy("basket").agg(functions.collect_set("item").alias("items"))
    baskets = baskets.select("items").cache()
    support = (count - 0.5) / baskets.count()
    reading = time.perf_counter() - start
    model = FPGrowth(minSupport=support, minConfidence=CONFIDENCE).fit(baskets)
    if command == "itemsets":
        return reading, made(model.freqItemsets)
    # The rules read the itemsets twice, which would mine them twice.
    model.freqItemsets.cache()
    return reading, made(model.associationRules)


def timed(miner: Callable[[], tuple[float, int]], spark: SparkSession, limit: float) -> Run:
    """One run, which is stopped after `limit` seconds."""
    stop, start = Timer(limit, spark.sparkContext.cancelAllJobs), time.perf_counter()
    stop.start()
    try:
        reading, rows = miner()
        return Run(time.perf_counter() - start, reading, rows)
    except Exception:
        if time.perf_counter() - start < limit:
            raise
        return Run(limit, None, None)
    finally:
        stop.cancel()
        spark.catalog.clearCache()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--support", type=float, nargs="+", default=[0.001], metavar="SHARE")
    parser.add_argument("--data", nargs="+", choices=DATA, default=DATA)
    parser.add_argument("--limit", type=float, default=90, help="stop MLlib after these seconds")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sample = Path(scratch) / "sample.parquet"
        profset.sample(sample, lines=10_000_000)
        journey = data_folder() / "shops" / "journey" / "transactions.parquet"
        spark = local_cluster.start(Path(scratch), 4096)

        def lines(path: Path, basket: str) -> DataFrame:
            return spark.read.parquet(str(path)).selectExpr(f"{basket} basket", "product_id item")

        frames = {"journey": lines(journey, "basket_id"), "sample": lines(sample, "receipt_id")}
        for miner in with_profset, with_mllib:
            miner(frames["journey"], "rules", 5000)  # Starts the workers, and warms the JVMs.
            spark.catalog.clearCache()
        print_header("Data", "Support", "Command", "Rows", "profset s", "MLlib s", "Ratio")
        for name in options.data:
            frame, cases = frames[name], list(product(options.support, ["itemsets", "rules"]))
            baskets = frame.select("basket").distinct().count()
            calls = [(frame, command, math.ceil(support * baskets)) for support, command in cases]
            # profset goes first, since stopping MLlib can cost an executor.
            runs = [timed(partial(with_profset, *call), spark, 3600) for call in calls]
            for (support, command), call, ours in zip(cases, calls, runs, strict=True):
                theirs = timed(partial(with_mllib, *call), spark, options.limit)
                if theirs.rows not in (ours.rows, None):
                    raise SystemExit(f"profset has {ours.rows} rows, and MLlib {theirs.rows}")
                ratio = f"{theirs.seconds / ours.seconds:.1f}×"
                print_row(name, f"{support:.2%}", command, f"{ours.rows:,}", ours, theirs, ratio)
        spark.stop()


if __name__ == "__main__":
    main()
