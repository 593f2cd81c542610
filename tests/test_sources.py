"""The same data in any form gives the same result."""

import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import profset

BASKETS = [["tea", "milk"], ["tea", "milk", "jam"], ["jam"], ["milk", "tea", "tea"], ["bun", "jam"]]


def long_frame(baskets):
    lines = [(order, item) for order, basket in enumerate(baskets) for item in basket]
    return pd.DataFrame(lines, columns=["order_id", "item"])


def onehot(baskets):
    lines = long_frame(baskets)
    return pd.crosstab(lines["order_id"], lines["item"]) > 0


def read_matrix(convert):
    return lambda b: profset.read(convert(onehot(b).to_numpy()), labels=onehot(b).columns)


FORMS = {
    "tuples": lambda b: profset.read(tuple(basket) for basket in b),
    "sets": lambda b: profset.read([set(basket) for basket in b]),
    "padded": lambda b: profset.read(pd.DataFrame(b).fillna(np.nan).to_numpy()),
    "series of lists": lambda b: profset.read(pd.Series(b)),
    "pandas": lambda b: profset.read(long_frame(b)),
    "pandas categories": lambda b: profset.read(long_frame(b).astype("category")),
    "pandas nullable": lambda b: profset.read(long_frame(b).convert_dtypes()),
    "pandas on arrow": lambda b: profset.read(
        long_frame(b).convert_dtypes(dtype_backend="pyarrow")
    ),
    "pandas indexed": lambda b: profset.read(long_frame(b).set_index("order_id")),
    "pandas shuffled": lambda b: profset.read(long_frame(b).sample(frac=1, random_state=1)),
    "pandas list column": lambda b: profset.read(pd.DataFrame({"items": b})),
    "dict": lambda b: profset.read(long_frame(b).to_dict("list")),
    "polars": lambda b: profset.read(pl.from_pandas(long_frame(b))),
    "polars lazy": lambda b: profset.read(pl.from_pandas(long_frame(b)).lazy()),
    "polars lists": lambda b: profset.read(pl.Series("items", b)),
    "polars one-hot": lambda b: profset.read(pl.from_pandas(onehot(b))),
    "pyarrow": lambda b: profset.read(pa.Table.from_pandas(long_frame(b))),
    "duckdb": lambda b: profset.read(duckdb.from_df(long_frame(b))),
    "one-hot": lambda b: profset.read(onehot(b)),
    "one-hot integers": lambda b: profset.read(onehot(b).astype(int)),
    "one-hot sparse": lambda b: profset.read(onehot(b).astype(pd.SparseDtype(bool, False))),
    "numpy": read_matrix(np.asarray),
    "scipy csr": read_matrix(sparse.csr_matrix),
    "scipy csc": read_matrix(sparse.csc_array),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_rules_of_lists(form):
    expected = profset.read(BASKETS).rules(min_count=1).to_dicts()
    assert len(expected) == 14
    assert FORMS[form](BASKETS).rules(min_count=1).to_dicts() == expected


@pytest.mark.parametrize("form", ["pandas", "polars", "one-hot"])
def test_groceries_in_every_form(form, groceries):
    expected = profset.read(groceries).rules(min_count=20).to_dicts()
    assert FORMS[form](groceries).rules(min_count=20).to_dicts() == expected


@pytest.mark.parametrize(
    "form", ["tuples", "pandas", "polars", "one-hot", "one-hot integers", "scipy csr"]
)
def test_ids_keep_their_type(form):
    table = FORMS[form]([[4710011401128, 7], [7, 4710011401128]]).itemsets(min_count=2, min_len=2)
    for rows in (table.to_pandas(), table.to_polars()):
        assert list(rows["items"][0]) == [7, 4710011401128]
    assert pa.table(table)["items"].to_pylist() == [[7, 4710011401128]]


def test_frames_with_money_and_dates_equal_the_file(receipts, example_shop):
    frames = [pd.read_csv(receipts), pl.read_csv(receipts, try_parse_dates=True)]
    when = next(name for name, kind in frames[1].schema.items() if kind.is_temporal())
    frames.append(
        frames[0].assign(**{when: pd.to_datetime(frames[0][when]).dt.tz_localize("Asia/Tokyo")})
    )
    expected = example_shop.select(size=10).summary
    for frame in frames:
        found = profset.read(frame).select(size=10).summary
        assert (found["objective"], found["holdout"]) == (
            expected["objective"],
            expected["holdout"],
        )


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame([[1, 1], [1, 0]], columns=[10, 20]),
        pd.DataFrame({"o": [1, 1, 2], "i": [10, 20, 10], "q": 3}).pivot(
            index="o", columns="i", values="q"
        ),
    ],
)
def test_integer_column_labels_stay_integers(frame):
    found = profset.read(frame).itemsets(min_count=1).to_dicts()
    assert [(row["items"], row["count"]) for row in found] == [([10], 2), ([20], 1), ([10, 20], 1)]


def test_a_column_of_mixed_ids_is_text():
    frame = pd.DataFrame({"order_id": [1, 1, 2], "stock_code": [71053, "85123A", 71053]})
    assert [row["item"] for row in profset.read(frame).items(sort="count").to_dicts()] == [
        "71053",
        "85123A",
    ]


def test_products_can_be_a_frame():
    products = pd.DataFrame({"item": ["tea", "milk", "jam", "bun"], "category": list("ddff")})
    shop = profset.read(long_frame(BASKETS), products=products, level="category")
    assert [(row["items"], row["count"]) for row in shop.itemsets(min_count=3).to_dicts()] == [
        (["d"], 3),
        (["f"], 3),
    ]


def test_pandas_needs_no_pyarrow():
    script = """if True:
        import sys
        sys.modules["pyarrow"] = None
        import pandas, profset
        frame = pandas.DataFrame({"order_id": [1, 1], "item": ["a", "b"]})
        print(profset.read(frame).rules(min_count=1).to_pandas()["antecedent"].tolist())
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "[['a'], ['b']]\n", done.stderr


@pytest.mark.parametrize(
    ("data", "error"),
    [
        (5, TypeError),
        ([1, 2], TypeError),
        ([["a"], "bc"], TypeError),
        ([], profset.InputError),
        ({"a": [1], "b": [1, 2]}, profset.InputError),
        (np.array([[101, 205], [101, 307]]), profset.InputError),
        ("missing.csv", FileNotFoundError),
    ],
)
def test_what_cannot_be_read_raises(data, error):
    with pytest.raises(error):
        profset.read(data)


def test_a_partitioned_folder_keeps_the_columns_in_its_names(tmp_path):
    days = ["2024-01-01 10:00"] * 2 + ["2024-01-02 09:30"] * 2
    frame = pd.DataFrame({"date": days, "customer": 1, "item": list("abcd")})
    frame.to_parquet(tmp_path / "in", partition_cols=["date"])
    summary = profset.read(tmp_path / "in").inspect().summary
    assert (summary["baskets"], summary["last_date"]) == (2, "2024-01-02")

    own = frame.assign(created_at=pd.date_range("2023-05-01", periods=4))
    own.to_parquet(tmp_path / "own", partition_cols=["date"])
    assert profset.read(tmp_path / "own").inspect().summary["last_date"] == "2023-05-04"


@pytest.mark.parametrize("unit", ["s", "us"])
def test_parquet_times_stay_on_the_clock_of_their_zone(tmp_path, unit):
    evening = pd.to_datetime(["2024-03-01 20:00"]).tz_localize("America/Los_Angeles").as_unit(unit)
    pd.DataFrame({"order": 1, "item": "tea", "date": evening}).to_parquet(tmp_path / "in.parquet")
    assert profset.read(tmp_path / "in.parquet").inspect().summary["last_date"] == "2024-03-01"


def test_files_of_one_frame_match_whatever_pandas_made_of_their_ids_and_index(tmp_path):
    pd.DataFrame({"order": [1, 2, 2], "item": list("aab")}).iloc[[0, 2, 1]].to_parquet(
        tmp_path / "a.parquet"
    )
    pd.DataFrame({"order": [1, 2, None], "item": list("ccd")}).to_parquet(tmp_path / "b.parquet")
    assert profset.read(tmp_path).inspect().summary["baskets"] == 2


def test_a_shop_remembers_its_files_from_any_folder(tmp_path, monkeypatch):
    (tmp_path / "in.csv").write_text("order,item\n1,tea\n1,jam\n")
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path)
    shop = profset.read("in.csv")
    monkeypatch.chdir("other")
    with pytest.raises(profset.InputError, match="is an input"):
        shop.items().write("../in.csv")
    shop.inspect(save="shop.toml")
    assert len(profset.read("shop.toml").items()) == 2
