"""mlxtend's `frequent_patterns` functions, with its arguments and frames.

Change `from mlxtend.frequent_patterns import ...` to `from profset.mlxtend import ...`.

>>> import pandas as pd
>>> onehot = pd.DataFrame({"tea": [True, True, False], "milk": [True, True, True]})
>>> itemsets = apriori(onehot, min_support=0.5, use_colnames=True)
>>> association_rules(itemsets, min_threshold=0.9)[["antecedents", "confidence"]].values.tolist()
[[frozenset({'tea'}), 1.0]]
"""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from profset import InputError, Table, UsageError, _native, read
from profset._sources import frame_cells
from profset._table import collection_paused

__all__ = ["apriori", "association_rules", "fpgrowth", "fpmax"]

#: For each of mlxtend's metrics: profset's measure, and what mlxtend gives where it is undefined.
#: With no unknown cell, every basket represents a rule.
_METRICS: dict[str, tuple[str | None, float]] = {
    "antecedent support": ("antecedent_support", np.nan),
    "consequent support": ("consequent_support", np.nan),
    "support": ("support", np.nan),
    "confidence": ("confidence", np.nan),
    "lift": ("lift", np.nan),
    "representativity": (None, 1.0),
    "leverage": ("leverage", np.nan),
    "conviction": ("conviction", np.inf),
    "zhangs_metric": ("zhang", 0.0),
    "jaccard": ("jaccard", np.nan),
    "certainty": ("certainty", 0.0),
    "kulczynski": ("kulczynski", np.nan),
}


def apriori(
    df: pd.DataFrame,
    min_support: float = 0.5,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
    low_memory: bool = False,
    n_jobs: int = 1,
) -> pd.DataFrame:
    """The frequent itemsets of a one-hot frame, shortest first."""
    return _itemsets(df, "all", min_support, use_colnames, max_len)


def fpgrowth(
    df: pd.DataFrame,
    min_support: float = 0.5,
    null_values: bool = False,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> pd.DataFrame:
    """The same as `apriori`. Cells must not be missing, whatever `null_values` is."""
    return _itemsets(df, "all", min_support, use_colnames, max_len)


def fpmax(
    df: pd.DataFrame,
    min_support: float = 0.5,
    null_values: bool = False,
    use_colnames: bool = False,
    max_len: int | None = None,
    verbose: int = 0,
) -> pd.DataFrame:
    """The maximal frequent itemsets of a one-hot frame."""
    return _itemsets(df, "maximal", min_support, use_colnames, max_len)


def association_rules(
    df: pd.DataFrame,
    num_itemsets: int | None = 1,
    df_orig: pd.DataFrame | None = None,
    null_values: bool = False,
    metric: str = "confidence",
    min_threshold: float = 0.8,
    support_only: bool = False,
    return_metrics: Sequence[str] = tuple(_METRICS),
) -> pd.DataFrame:
    """The rules among the itemsets of a frame with the columns `support` and `itemsets`."""
    if null_values and df_orig is not None and df_orig.isna().any().any():
        raise InputError(_NOT_ONE_HOT)
    if not {"support", "itemsets"} <= set(df.columns):
        raise InputError("the frame needs the columns 'support' and 'itemsets'")
    if df.empty:
        raise InputError("the frame of frequent itemsets is empty; lower min_support")
    if support_only:
        return _by_support_alone(df[df["support"] >= min_threshold], return_metrics)
    if unknown := {metric, *return_metrics} - set(_METRICS):
        raise UsageError(f"{unknown.pop()!r} is no metric; use one of {', '.join(_METRICS)}")

    itemsets = np.fromiter(map(frozenset, df["itemsets"]), dtype=object, count=len(df))
    # Numbered here, since any hashable object may be an item.
    numbers: dict[Any, int] = {}
    numbered = [[numbers.setdefault(item, len(numbers)) for item in items] for items in itemsets]
    by, undefined = _METRICS[metric]
    least = min_threshold if by else (0 if min_threshold <= 1 else 2)
    measures = [measure for name in return_metrics if (measure := _METRICS[name][0])]
    supports = df["support"].tolist()
    try:
        found = _native.rules_of_itemsets(
            numbered, supports, (by or "support", least, undefined), measures
        )
    except InputError as error:
        raise KeyError(f"{error}; support_only=True needs no subsets") from None
    rules = Table(found).to_pandas()
    columns = {f"{side}s": itemsets[rules[side]] for side in ("antecedent", "consequent")}
    for name in return_metrics:
        measure, undefined = _METRICS[name]
        columns[name] = (
            rules[measure].fillna(undefined) if measure else np.full(len(rules), undefined)
        )
    return pd.DataFrame(columns)


_NOT_ONE_HOT = "every cell must be True, False, 1 or 0; fill missing ones with fillna(False)"


def _itemsets(
    df: pd.DataFrame, kind: Any, min_support: float, use_colnames: bool, max_len: int | None
) -> pd.DataFrame:
    if not 0 < min_support <= 1:
        raise UsageError(f"min_support must be above 0 and at most 1, not {min_support}")
    cells = frame_cells(df)
    values = cells.data if hasattr(cells, "tocsr") else cells
    if values.dtype != bool and (pd.isna(values).any() or not np.isin(values, (0, 1)).all()):
        raise InputError(_NOT_ONE_HOT)
    if not values.any():
        return pd.DataFrame({"support": [], "itemsets": []})
    # Items go by position, so no two column names are merged for their case or spaces.
    shop = read(cells.astype(bool, copy=False))
    found = shop.itemsets(min_support=min_support, kind=kind, max_len=max_len or None)._native
    members = list(df.columns if use_colnames else range(df.shape[1]))
    with collection_paused():
        itemsets = np.fromiter(found.objects(0, members), dtype=object, count=len(found))
    frame = pd.DataFrame({"support": found.objects(2), "itemsets": itemsets})
    return frame.sort_values(
        "itemsets", key=lambda sets: sets.map(len), kind="stable", ignore_index=True
    )


def _by_support_alone(df: pd.DataFrame, metrics: Sequence[str]) -> pd.DataFrame:
    rules = [
        (frozenset(part), frozenset(items) - frozenset(part), support)
        for items, support in zip(df["itemsets"], df["support"], strict=True)
        for size in range(1, len(items))
        for part in combinations(items, size)
    ]
    frame = pd.DataFrame(rules, columns=["antecedents", "consequents", "support"])
    return frame.reindex(
        columns=list(dict.fromkeys(["antecedents", "consequents", *metrics, "support"]))
    )
