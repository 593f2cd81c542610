"""HiGHS finds the same optimum in the model that `profset select --export` writes."""

import csv
import json
import os
import subprocess
from pathlib import Path

import highspy
import pytest

ROOT = Path(__file__).parent.parent
RECEIPTS = ROOT / "examples" / "receipts.csv"


def select(source, options, *words, folder):
    command = [
        "profset",
        "select",
        source,
        *options.split(),
        *words,
        "--holdout=0",
        "--format=json",
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    summary = json.loads(done.stdout)["summary"]
    assert summary["status"] == "optimal"
    return summary


@pytest.fixture
def folder(tmp_path):
    with RECEIPTS.open() as receipts:
        ids = sorted({line["product_id"] for line in csv.DictReader(receipts)})
    rows = [f"{item},{n * 7 % 11 + 0.5},{n * 13 % 40}" for n, item in enumerate(ids)]
    (tmp_path / "products.csv").write_text("\n".join(["product_id,width,handling", *rows]))
    (tmp_path / "limits.csv").write_text("category,min,max\nVegetables,3,\nBeer and spirits,,0\n")
    return tmp_path


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--size 7",
        "--max-size 90 --handling-cost 150",
        "--size 30 --min-per-category 1 --max-per-category 3",
        "--size 20 --max-per-category 2 --limits limits.csv",
        "--size 12 --min-categories 10",
        "--size 12 --max-categories 3",
        "--size 10 --include Diapers --include Charcoal --exclude Gin",
        "--products products.csv --space width --max-space 60.25 --handling-cost handling",
        "--products products.csv --space width --max-space 50 --size 15 --max-categories 6",
        "--size 15 --allocation sampled --seed 3",
        "--size 15 --allocation whole-basket",
    ],
)
def test_highs_agrees(options, folder):
    summary = select(RECEIPTS, options, "--min-count=70", "--export=model.lp", folder=folder)
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("mip_rel_gap", 0.0)
    assert highs.readModel(str(folder / "model.lp")) == highspy.HighsStatus.kOk
    highs.run()
    assert highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    assert highs.getObjectiveValue() == pytest.approx(summary["objective"], abs=1e-3)


@pytest.mark.skipif("PROFSET_DATA" not in os.environ, reason="needs PROFSET_DATA")
def test_the_optima_that_highs_proved_on_journey(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    from journey import cleaned_journey

    cleaned_journey().to_parquet(tmp_path / "journey.parquet", index=False)
    for limits, objective, baseline in [
        ("--per-category 1", 322_541.99, 320_615.26),
        ("--size 50", 311_252.06, 293_315.83),
        ("--size 1000 --min-per-category 1 --max-per-category 10", 1_244_059.36, 1_243_984.21),
    ]:
        summary = select("journey.parquet", limits, "--min-count=100", folder=tmp_path)
        assert summary["objective"] == pytest.approx(objective, abs=0.005)
        assert summary["baseline_objective"] == pytest.approx(baseline, abs=0.005)
