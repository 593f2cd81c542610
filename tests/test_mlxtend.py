"""profset.mlxtend against mlxtend itself."""

import numpy as np
import pandas as pd
import pytest
from mlxtend import frequent_patterns as theirs
from mlxtend.preprocessing import TransactionEncoder

import profset
from profset import mlxtend as ours


@pytest.fixture(scope="module")
def onehot():
    """Names that differ only in case or spaces, an item in every basket, and empty-handed ones."""
    cells = np.random.default_rng(3).random((64, 7)) < [0.7, 0.5, 0.5, 0.3, 0.6, 0.0, 1.0]
    cells[:, 2] |= cells[:, 3]
    return pd.DataFrame(cells, columns=["milk", "Milk", "milk ", "jam", "007", "none", "bag"])


def assert_same(found, expected):
    keys = [name for name in ("itemsets", "antecedents", "consequents") if name in expected]

    def ordered(frame):
        order = [str([sorted(map(str, side)) for side in row]) for row in frame[keys].to_numpy()]
        return frame.iloc[np.argsort(order)].reset_index(drop=True)

    assert len(expected) > 0
    pd.testing.assert_frame_equal(ordered(found), ordered(expected), check_dtype=False, atol=1e-12)


@pytest.mark.parametrize("miner", ["apriori", "fpgrowth", "fpmax"])
@pytest.mark.parametrize(
    "keywords", [{}, {"min_support": 0.1, "use_colnames": True}, {"min_support": 0.2, "max_len": 4}]
)
def test_itemsets(onehot, miner, keywords):
    assert_same(
        getattr(ours, miner)(onehot, **keywords), getattr(theirs, miner)(onehot, **keywords)
    )


@pytest.mark.parametrize("kind", [int, float, object, pd.SparseDtype(bool, False)])
def test_other_cell_types(onehot, kind):
    assert_same(ours.apriori(onehot.astype(kind), 0.2), theirs.apriori(onehot, 0.2))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"metric": "lift", "min_threshold": 1.013},
        {"metric": "conviction", "min_threshold": 1.23},
        {"metric": "zhangs_metric", "min_threshold": -0.13},
        {"metric": "representativity", "return_metrics": ["lift", "support"]},
        {"support_only": True, "min_threshold": 0.25},
    ],
)
def test_rules_from_mlxtends_own_itemsets(onehot, keywords):
    itemsets = theirs.apriori(onehot, 0.1, use_colnames=True)
    assert_same(
        ours.association_rules(itemsets, **keywords), theirs.association_rules(itemsets, **keywords)
    )


def test_groceries_through_the_adapter_and_the_shop(groceries):
    encoder = TransactionEncoder().fit(groceries)
    frame = pd.DataFrame(encoder.transform(groceries), columns=encoder.columns_)
    expected = theirs.association_rules(
        theirs.fpgrowth(frame, 0.003, use_colnames=True), min_threshold=0.2501
    )
    assert_same(
        ours.association_rules(
            ours.fpgrowth(frame, 0.003, use_colnames=True), min_threshold=0.2501
        ),
        expected,
    )

    rules = profset.read(groceries).rules(min_support=0.003, min_confidence=0.2501).to_pandas()
    rules = rules.assign(
        antecedents=rules["antecedent"].map(frozenset),
        consequents=rules["consequent"].map(frozenset),
    )
    shared = ["antecedents", "consequents", "support", "confidence", "lift"]
    assert_same(rules[shared], expected[shared])


def test_a_threshold_that_is_met_exactly_is_met():
    frame = pd.DataFrame({"a": [True] * 10 + [False] * 15, "b": [True] * 7 + [False] * 18})
    itemsets = ours.fpgrowth(frame, 0.28)
    assert len(itemsets) == 3
    assert sorted(ours.association_rules(itemsets, min_threshold=0.7)["confidence"]) == [0.7, 1]


def test_bad_frames_raise_as_in_mlxtend(onehot):
    for frame in (onehot.astype(int) * 2, onehot.astype(float).mask(onehot)):
        with pytest.raises(ValueError, match="True, False"):
            ours.apriori(frame)
    with pytest.raises(KeyError, match="support_only"):
        ours.association_rules(ours.fpmax(onehot, 0.2))
    assert ours.apriori(onehot & False).empty
