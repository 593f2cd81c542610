import os
import shutil
from pathlib import Path

import pytest

import profset

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def public_data():
    if "PROFSET_DATA" not in os.environ:
        pytest.skip("needs PROFSET_DATA")
    return Path(os.environ["PROFSET_DATA"])


@pytest.fixture(scope="session")
def groceries(public_data):
    lines = (public_data / "shops" / "groceries_ragged.csv").read_text().splitlines()
    return [[item.strip() for item in line.split(",")] for line in lines]


@pytest.fixture(scope="session")
def receipts():
    return ROOT / "examples" / "receipts.csv"


@pytest.fixture(scope="session")
def example_shop(receipts):
    return profset.read(receipts)


@pytest.fixture
def desk(tmp_path, monkeypatch, receipts):
    """A working folder with the example as receipts.csv and examples/receipts.csv."""
    shutil.copy(receipts, tmp_path)
    shutil.copytree(receipts.parent, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path
