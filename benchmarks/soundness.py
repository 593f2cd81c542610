"""How the short list of rules fares on shuffled baskets, and on later ones than it was mined on."""

from typing import Any

import numpy as np
import pandas as pd

import profset
from measuring import data_folder, print_header, print_row


def shops() -> dict[str, pd.DataFrame]:
    """The purchases of each shop as basket, item, customer and time."""
    folder = data_folder() / "shops"
    ta_feng = pd.read_csv(folder / "ta_feng.csv.gz", parse_dates=["TRANSACTION_DT"])
    ta_feng["basket"] = ta_feng.groupby(["CUSTOMER_ID", "TRANSACTION_DT"]).ngroup()
    journey = pd.read_parquet(folder / "journey" / "transactions.parquet").query("quantity > 0")
    online = pd.read_csv(folder / "online_retail.csv.gz", parse_dates=["InvoiceDate"])
    online = online.query("Quantity > 0").assign(StockCode=online["StockCode"].str.upper())
    columns = {
        "Ta-Feng": ta_feng[["basket", "PRODUCT_ID", "CUSTOMER_ID", "TRANSACTION_DT"]],
        "Journey": journey[["basket_id", "product_id", "household_id", "transaction_timestamp"]],
        "Online Retail": online[["InvoiceNo", "StockCode", "CustomerID", "InvoiceDate"]],
    }
    names = ["basket", "item", "customer", "time"]
    return {
        shop: lines.set_axis(names, axis=1).drop_duplicates(["basket", "item"])
        for shop, lines in columns.items()
    }


def holds(rule: dict[str, Any], baskets_of: pd.Series, classes: pd.Series) -> bool:
    """In 3 or more baskets, and in more than its sides' shares of each size class predict."""
    a, c = (
        set.intersection(*(baskets_of.get(item, set()) for item in rule[side]))
        for side in ("antecedent", "consequent")
    )
    by_class = [classes.loc[list(side)].value_counts() for side in (a, c)]
    expected = (by_class[0] * by_class[1] / classes.value_counts()).sum()
    return bool(len(a & c) >= 3 and len(a & c) > expected)


def held_later(lines: pd.DataFrame) -> str:
    started = lines.groupby("basket")["time"].transform("min")
    is_early = started <= lines.groupby("basket")["time"].min().quantile(0.75)
    rules, later = profset.read(lines[is_early]).rules().to_dicts(), lines[~is_early]
    classes = np.floor(np.log(later.groupby("basket").size()) / np.log(1.25))
    baskets_of = later.groupby("item")["basket"].agg(set)
    return f"{sum(holds(rule, baskets_of, classes) for rule in rules)} of {len(rules)}"


def main() -> None:
    print_header(
        "Shop",
        "Shuffled: sound",
        "Shuffled: instead",
        "Shuffled: median lift, plain / adjusted",
        "Real: hold in the last quarter",
    )
    for name, lines in shops().items():
        items = np.random.default_rng(0).permutation(lines["item"].to_numpy())
        shuffled = profset.read(lines.assign(item=items))
        pairs = shuffled.rules(min_count=10, max_len=2, measures="adjusted_lift").to_polars()
        lifts = " / ".join(f"{np.median(pairs[lift]):.2f}" for lift in ("lift", "adjusted_lift"))
        counts = len(shuffled.rules()), len(shuffled.rules(instead=True))
        print_row(name, *counts, lifts, held_later(lines))


if __name__ == "__main__":
    main()
