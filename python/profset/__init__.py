"""Market basket analysis that counts money.

>>> import profset
>>> shop = profset.read([["beer", "diapers"], ["beer", "diapers", "milk"], ["milk"]])
>>> shop.rules(min_count=2).to_dicts()[0]["confidence"]
1.0
"""

from importlib import import_module
from types import ModuleType

from profset._commands import Shop, read, sample
from profset._errors import InputError, ProfsetError, TooLargeError, UsageError
from profset._native import VERSION
from profset._table import Table

__version__ = VERSION

__all__ = [
    "InputError",
    "ProfsetError",
    "Shop",
    "Table",
    "TooLargeError",
    "UsageError",
    "read",
    "sample",
]


def __getattr__(name: str) -> ModuleType:
    """Loads `profset.spark` on first use, since it imports Spark."""
    if name != "spark":
        raise AttributeError(f"module 'profset' has no attribute {name!r}")
    return import_module("profset.spark")
