"""Real Spark, with two executor processes, gives what one machine gives."""

import gc
import re
import shutil
import subprocess
import sys
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow
import pyarrow.csv
import pytest
from pyspark import TaskContext
from pyspark.sql import functions

import local_cluster
import profset
import profset.spark
from profset.spark import _worker

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="needs Java")

ROOT = Path(__file__).parent.parent

COMMANDS = [
    ("items", {}),
    ("itemsets", {"min_count": 4, "measures": ["utility", "customers"]}),
    ("rules", {"min_support": 0.002, "measures": "all"}),
    ("rules", {}),
    ("utility", {"min_utility": 60}),
    ("bundles", {"min_count": 8}),
    ("classes", {"min_count": 20, "min_utility": 100}),
    ("customers", {"min_count": 20, "min_utility": 100, "top": 40}),
    ("sequences", {"min_count": 12, "max_len": 3, "measures": ["lift", "median_days"]}),
    ("select", {"size": 12, "min_count": 6}),
]


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    session = local_cluster.start(tmp_path_factory.mktemp("spark"), 1024)
    yield session
    session.stop()


@pytest.fixture(scope="module")
def lines(receipts):
    options = pyarrow.csv.ConvertOptions(strings_can_be_null=True)
    lines = pyarrow.csv.read_csv(receipts, convert_options=options).slice(0, 12_000)
    rows = lines.to_pylist()
    assert any(row["quantity"] < 0 for row in rows), "returns"
    assert any(row["unit_price"] < row["unit_cost"] for row in rows), "losses"
    assert any(row["customer_id"] is None for row in rows), "baskets of nobody"
    return lines


@pytest.fixture(scope="module")
def frame(spark, lines):
    return spark.createDataFrame(lines)


@pytest.fixture(scope="module")
def one_machine(lines):
    return profset.read(lines)


@pytest.fixture(
    scope="module", params=[(1, 1), (3, 3), (16, 2)], ids=lambda p: f"{p[0]}-partitions"
)
def shop(request, frame):
    partitions, parts = request.param
    spread = frame.repartition(partitions)
    places = spread.select("receipt_id", functions.spark_partition_id()).distinct()
    assert partitions == 1 or places.count() > 2 * frame.select("receipt_id").distinct().count()
    return profset.spark.read(spread, parts=parts)


def assert_same(shop, one_machine, command, options):
    found, expected = (getattr(each, command)(**options) for each in (shop, one_machine))
    assert len(expected) > 0
    assert found.toArrow().to_pylist() == expected.to_dicts()
    assert shop.summary == expected.summary


@pytest.mark.parametrize(("command", "options"), COMMANDS, ids=[name for name, _ in COMMANDS])
def test_a_command_equals_one_machine(shop, one_machine, command, options):
    assert_same(shop, one_machine, command, options)


def test_tasks_that_fail_halfway_and_are_run_again_change_nothing(
    frame, one_machine, monkeypatch, tmp_path
):
    def failing_once(stage):
        def run(*arguments):
            task = TaskContext.get()
            for batch in stage(*arguments):
                yield batch
                if task.attemptNumber() == 0 and task.partitionId() == 0:
                    (tmp_path / stage.__name__).touch()
                    raise RuntimeError("a failure that the test asked for")

        return run

    for name in ("scan", "work"):
        monkeypatch.setattr(_worker, name, failing_once(getattr(_worker, name)))
    shop = profset.spark.read(frame.repartition(3), parts=2)
    assert_same(shop, one_machine, "rules", {"min_count": 5})
    assert {path.name for path in tmp_path.iterdir()} == {"scan", "work"}


def test_a_long_listing_stays_on_the_cluster(frame, one_machine, monkeypatch):
    shop, collected = profset.spark.read(frame, parts=2), []
    collect = shop._cluster.collect
    monkeypatch.setattr(
        shop._cluster, "collect", lambda it: collected.append(collect(it)) or collected[-1]
    )
    found = shop.itemsets(min_count=1, max_len=4, sort="count").toArrow()
    expected = one_machine.itemsets(min_count=1, max_len=4, sort="count").to_dicts()
    assert len(expected) > 100_000 and shop.summary["result_rows"] == len(expected)
    assert sum(len(piece) for pieces in collected for piece in pieces) < 1000
    assert found["count"].to_pylist() == [row["count"] for row in expected]
    assert sorted(found.to_pylist(), key=lambda row: row["items"]) == sorted(
        expected, key=lambda row: row["items"]
    )


def test_types_and_tables_of_a_lakehouse(spark):
    day, price = datetime(2024, 3, 1, 12), Decimal("2.50")
    lines = spark.createDataFrame(
        [(1, 7, day, price, {"a": 1}), (1, 8, day, price, {}), (2, 7, day, -price, {})] * 2,
        "`order.id` bigint, sku int, at timestamp, margin decimal(9, 2), tags map<string, int>",
    )
    products = spark.createDataFrame([(7, "Tea"), (8, "Milk")], "sku int, name string")
    shop = profset.spark.read(
        lines,
        basket="order.id",
        item="sku",
        profit="margin",
        time="at",
        products=products,
        until=date(2024, 3, 1),
    )
    rows = shop.utility(min_count=1, min_len=2).collect()
    assert [tuple(row) for row in rows] == [([7, 8], ["Tea", "Milk"], 10.0, 1)]
    assert shop.rules(min_count=9).columns[:2] == ["antecedent", "antecedent_names"]

    baskets = spark.createDataFrame(
        [(["a", "b"],), (["b", "a", "c"],), ([],)], "items array<string>"
    )
    rows = profset.spark.read(baskets, parts=2).itemsets(min_count=2, min_len=2).collect()
    assert [tuple(row) for row in rows] == [(["a", "b"], 2, 2 / 3)]


def test_a_fault_in_the_rows_has_the_usual_message(spark):
    lines = spark.range(7000).selectExpr(
        "id basket", "1 item", "if(id = 6999, 'soon', '2024-01-01') time"
    )
    with pytest.raises(profset.InputError, match='column time: "soon" is not a date'):
        profset.spark.read(lines, time="time", parts=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"item": "prodct_id"}, 'no column "prodct_id" for --item; did you mean "product_id"'),
        ({"profit": "store"}, "column store: its type is string, and --profit takes numbers"),
        ({"where": {"shop": "North"}}, 'no column "shop" for --where'),
    ],
)
def test_a_wrong_column_fails_before_any_job(spark, frame, options, message):
    spark.sparkContext.setJobGroup(message, "")
    with pytest.raises(profset.InputError, match=re.escape(message)):
        profset.spark.read(frame, **options)
    assert spark.sparkContext.statusTracker().getJobIdsForGroup(message) == []


def test_the_page_runs_and_its_cache_goes_with_the_shop(spark, desk):
    def cached():
        return set(spark.sparkContext._jsc.getPersistentRDDs().keys())

    page = (ROOT / "docs" / "spark.md").read_text()
    before, names = cached(), {"spark": spark}
    profset.sample("receipts.parquet", lines=5000)
    exec(
        "\n".join(re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)).replace(
            '"receipts.parquet"', repr(str(desk / "receipts.parquet"))
        ),
        names,
    )
    assert cached() - before
    del names["shop"]
    gc.collect()
    assert not cached() - before


def python(code):
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT / "benchmarks"
    )
    return done.stdout + done.stderr


def test_spark_connect(receipts, example_shop, tmp_path):
    code = f"""
import pathlib, local_cluster, profset.spark
spark = local_cluster.start(pathlib.Path({str(tmp_path)!r}), 1024, connect=True)
shop = profset.spark.read(spark.read.csv({str(receipts)!r}, header=True, inferSchema=True), parts=2)
short, long = shop.rules(min_count=9), shop.itemsets(min_count=1, max_len=3)
print(type(long).__module__, short.count(), long.count())
spark.stop()
"""
    rows = len(example_shop.rules(min_count=9)), len(example_shop.itemsets(min_count=1, max_len=3))
    assert "pyspark.sql.connect.dataframe {} {}".format(*rows) in python(code)


def test_the_import_says_what_to_install():
    code = "import sys; sys.modules['pyspark'] = None; import profset; print(profset.spark)"
    assert "pip install 'profset[spark]'" in python(code)
