from collections.abc import Sequence
from os import PathLike
from typing import Any, final

__all__ = [
    "VERSION",
    "Shop",
    "Source",
    "SpreadShop",
    "Table",
    "describe",
    "main",
    "printable",
    "rules_of_itemsets",
    "sample",
    "step_rows",
    "step_scan",
    "step_work",
]

VERSION: str

@final
class Source:
    @staticmethod
    def paths(paths: Sequence[str | PathLike[str]]) -> Source: ...
    @staticmethod
    def stream(stream: object) -> Source: ...
    @staticmethod
    def columns(columns: Sequence[tuple[str, str, Any]]) -> Source: ...
    @staticmethod
    def lists(baskets: Sequence[Any]) -> Source: ...
    @staticmethod
    def matrix(starts: Any, columns: Any, counts: Any, labels: list[Any], width: int) -> Source: ...

@final
class Table:
    def __len__(self) -> int: ...
    def summary(self) -> str: ...
    def column_names(self) -> list[str]: ...
    def arrow(self, plain: bool) -> Any: ...
    def write(self, path: str | PathLike[str]) -> None: ...
    def render(self, rows: int) -> str: ...
    def display(self, rows: int) -> list[tuple[str, bool, list[str]]]: ...
    def numbers(self, column: int) -> tuple[str, bytearray] | None: ...
    def objects(self, column: int, members: Sequence[Any] | None = None) -> list[Any]: ...

@final
class Shop:
    def __new__(
        cls,
        source: Source,
        keywords: dict[str, Any],
        tables: tuple[Source | None, Source | None],
        thread_count: int | None,
        quiet: bool,
    ) -> Shop: ...
    def notes(self) -> list[str]: ...
    def run(
        self,
        command: str,
        keywords: dict[str, Any],
        thread_count: int | None,
        carts: Sequence[Any] | None,
    ) -> Table: ...
    def report(
        self, path: str | PathLike[str], keywords: dict[str, Any], thread_count: int | None
    ) -> str: ...

@final
class SpreadShop:
    def __new__(
        cls,
        cluster: object,
        columns: Sequence[tuple[str, str, str]],
        keywords: dict[str, Any],
        tables: tuple[Source | None, Source | None],
        parts: int | None,
    ) -> SpreadShop: ...
    def notes(self) -> list[str]: ...
    def run(self, command: str, keywords: dict[str, Any], thread_count: int | None) -> Table: ...

def describe() -> str: ...
def main(args: Sequence[str]) -> int: ...
def printable(text: str) -> str: ...
def rules_of_itemsets(
    itemsets: Sequence[Any],
    supports: Sequence[float],
    filter: tuple[str, float, float],
    measures: Sequence[str],
) -> Table: ...
def sample(
    path: str | PathLike[str], keywords: dict[str, Any], thread_count: int | None
) -> str: ...
def step_rows(step: bytes, key: int, pieces: Sequence[bytes], thread_count: int) -> Any: ...
def step_scan(step: bytes, lines: object) -> list[tuple[int, bytes]]: ...
def step_work(
    step: bytes, key: int, pieces: Sequence[bytes], thread_count: int
) -> list[tuple[int, bytes]]: ...
