"""Keywords, results, errors and the process."""

import datetime
import json
import multiprocessing
import signal
import subprocess
import sys
import threading

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import profset

COMMANDS = [name for name in dir(profset.Shop) if not name.startswith("_") and name != "report"]
NEEDED = {"compare": {"during": "2025-03-31..2025-04-27"}, "recommend": {"cart": "Salsa"}}


@pytest.mark.parametrize("command", COMMANDS)
def test_python_answers_as_the_command_line_does(command, example_shop, receipts, tmp_path):
    keywords = NEEDED.get(command, {})
    options = [f"--{name}={value}" for name, value in keywords.items()]
    done = subprocess.run(
        ["profset", command, receipts, "--format=json", *options], capture_output=True, check=True
    )
    table = getattr(example_shop, command)(**keywords)
    assert json.loads(done.stdout) == {"rows": table.to_dicts(), "summary": table.summary}

    table.write(tmp_path / "result.parquet")
    arrow = pa.table(table)
    assert pq.read_table(tmp_path / "result.parquet").to_pylist() == arrow.to_pylist()
    assert len(table) == len(table.to_pandas()) == len(table.to_polars()) == len(arrow) > 0
    assert list(table.to_pandas().columns) == table.columns
    assert f"{len(table):,} row" in repr(table) and "<td" in table._repr_html_()


def test_a_streamed_result_crosses_whole(example_shop):
    table = example_shop.itemsets(min_count=1, max_len=3)
    counts = table.to_pandas()["count"]
    assert len(table) > 60_000
    assert pl.DataFrame(table)["count"].to_list() == counts.tolist()
    assert duckdb.from_arrow(pa.table(table)).sum('"count"').fetchall()[0][0] == counts.sum()


def test_an_empty_result_has_its_columns():
    table = profset.read([["a"]]).rules(min_count=1)
    assert list(table.to_pandas().columns) == table.to_polars().columns == table.columns != []
    assert "No rule" in repr(table)


def test_a_notebook_shows_names_as_text():
    shown = profset.read([["<img src=x onerror=alert(1)>"]]).itemsets(min_count=1)._repr_html_()
    assert "&lt;img" in shown and "<img" not in shown


def test_keywords_take_python_values(receipts):
    shop = profset.read(
        receipts, since=datetime.date(2025, 3, 1), where={"store": ["North", "South"]}, threads=1
    )
    same = profset.read(receipts, since="2025-03-01", where=["store=North", "store=South"])
    assert shop.inspect().summary["baskets"] == same.inspect().summary["baskets"] < 3000
    assert shop.rules(min_support="1%", measures=("cosine", "zhang")).columns[-2:] == [
        "cosine",
        "zhang",
    ]
    assert (
        shop.sequences(max_gap=datetime.timedelta(days=9)).to_dicts()
        == shop.sequences(max_gap="9d").to_dicts()
    )
    assert {
        row["cart"] for row in shop.recommend(carts=[["Salsa"], ["Gin", "Limes"]]).to_dicts()
    } == {0, 1}


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"min_counts": 3}, TypeError, "min_counts"),
        ({"min_count": True}, TypeError, "min_count"),
        ({"min_support": 30}, profset.UsageError, "from 0 to 1"),
        ({"min_support": 0.1, "min_count": 3}, profset.UsageError, "cannot be used with"),
        ({"threads": 0}, profset.UsageError, "threads"),
        ({"containing": "Salza"}, profset.InputError, 'did you mean "Salsa"'),
        ({"min_count": 2, "max_rows": 10}, profset.TooLargeError, "try --min-count"),
    ],
)
def test_errors_are_specific(example_shop, keywords, error, message):
    with pytest.raises(error, match=message):
        example_shop.rules(**keywords)


def endless(**keywords):
    baskets = [[item for item in range(60) if item != left] for left in range(60)]
    return profset.read(baskets).itemsets(min_count=1, kind="closed", count_only=True, **keywords)


def test_ctrl_c_interrupts_while_other_threads_run(example_shop):
    # A process started in the background inherits an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # The timer could not fire if the search held the GIL.
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        endless()
    assert len(example_shop.items(top=3)) == 3


def test_long_work_shows_progress_in_a_notebook(monkeypatch):
    class Notebook:
        def isatty(self):
            return True

        def write(self, text):
            if "counting itemsets" in text:
                raise InterruptedError(text)

    monkeypatch.setattr(sys, "stderr", Notebook())
    monkeypatch.setattr(Notebook, "flush", lambda self: None, raising=False)
    with pytest.raises(InterruptedError, match="profset: counting itemsets"):
        endless()


def count_rules(path):
    return len(profset.read(path).rules(min_count=5))


@pytest.mark.filterwarnings("ignore:.*fork.*")
def test_it_works_after_a_fork(receipts):
    before = count_rules(receipts)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_rules, [receipts]).get(timeout=60) == before
