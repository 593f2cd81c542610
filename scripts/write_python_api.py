"""Writes python/profset/_commands.py from the options that the Rust library defines.

Run it after changing an option or its help, with the package built: a test fails until then.
"""

import json
import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

from profset import _native

TARGET = Path(__file__).parent.parent / "python" / "profset" / "_commands.py"

HEADER = '''\
"""The typed calls. scripts/write_python_api.py writes this file from the Rust options."""

from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from os import PathLike
from typing import Any, Generic, Literal, TypedDict, TypeVar

from profset import _native
from profset._shop import Keywords, ShopBase, read_shop, write_summarised
from profset._table import Table

Label = str | int
Path = str | PathLike[str]
Rows = TypeVar("Rows")


class Commands(Generic[Rows]):
    """The questions that one machine and a cluster both answer."""

    def _run(self, command: str, keywords: Keywords) -> Rows:
        raise NotImplementedError
'''

SHOP = '''
class Shop(ShopBase, Commands[Table]):
    """Receipts that `read` has read. Each method answers one question about them."""
'''

READ_KEYWORDS = '''
class ReadKeywords(TypedDict, total=False):
    """The options of `read`."""

'''

ON_ONE_MACHINE = ("inspect", "recommend", "compare")

READ_ABOUT = """\
Reads receipts, finding the layout and the columns' roles from headers and values.

`data` is one path or several; a pandas or Polars frame, a dict of columns or anything with
the Arrow stream interface; lists of items; or a NumPy or SciPy matrix with a row for each
basket. `products` and `customers` take a frame as well as a path"""

READ_EXAMPLE = """\
>>> import profset
>>> shop = profset.read("receipts.csv", level="category")
>>> shop = profset.read({"order": [1, 1, 2], "sku": ["a", "b", "a"]}, basket="order")"""

#: Keywords that only Python has, or takes more for: name, type, default and help.
THREADS = ("threads", "int | None", "None", "Use this many threads; the result is the same")
READ_EXTRAS = [
    ("labels", "Iterable[Label] | None", "None", "The items that a matrix's columns stand for"),
    ("quiet", "bool", "False", "Show no progress, now or in this shop's commands"),
]
WIDER_TYPES = {
    "products": "Any",
    "customers": "Any",
    "where": "str | Iterable[str] | Mapping[str, Any] | None",
    "carts": "Path | Iterable[Iterable[Label]] | None",
}
TYPES = {"integer": "int", "number": "float", "share": "float | str", "path": "Path"}
TEXT_TYPES = {
    "DATE": "str | date",
    "DURATION": "str | int | timedelta",
    "TIME": "str | int | timedelta",
    "START..END": "str | tuple[str | date, str | date]",
}

Keyword = tuple[str, str, str, str]


def keyword(command: str, option: dict[str, Any]) -> Keyword:
    name = option["name"].replace("-", "_")
    help_text = re.sub(r"--([a-z-]+)", lambda m: f"`{m[1].replace('-', '_')}`", option["help"])
    if option["kind"] == "flag":
        return name, "bool", "False", help_text
    if option["choices"] and not option["repeats"]:
        one = f"Literal{option['choices']}"
    else:
        amount = "AMOUNT" in (option["value_name"] or "")
        text = "float | str" if amount else TEXT_TYPES.get(option["value_name"], "Label")
        one = TYPES.get(option["kind"], "str" if option["choices"] else text)
    if option["choices"] and option["repeats"]:
        help_text += f": {', '.join(option['choices'])}"
    hint = f"{one} | Iterable[{one}] | None" if option["repeats"] else f"{one} | None"
    is_wider = command in ("read", "recommend") and name in WIDER_TYPES
    return name, WIDER_TYPES[name] if is_wider else hint, "None", help_text


def example(command: dict[str, Any]) -> str:
    """The examples of the command line's help, as Python."""
    options = {f"--{option['name']}": option for option in command["options"]}
    calls = []
    for line in re.findall(r"^ +profset .*", command["examples"] or "", re.MULTILINE):
        words, given = shlex.split(line), dict[str, Any]()
        for word, following in zip(words, [*words[1:], ""], strict=True):
            if option := options.get(word):
                is_number = re.fullmatch(r"[\d.]+", following)
                value = option["kind"] == "flag" or (
                    json.loads(following) if is_number else following
                )
                name = word[2:].replace("-", "_")
                given[name] = [*given.get(name, []), value] if option["repeats"] else value
        calls.append(", ".join(f"{name}={value!r}" for name, value in given.items()))
    if command["name"] == "sample":
        return "\n".join(
            [
                ">>> import profset",
                *(f'>>> planted = profset.sample("made-up.csv", {c})' for c in calls),
            ]
        )
    result = "summary" if command["name"] == "report" else "table"
    lines = [f">>> {result} = shop.{command['name']}({call})" for call in dict.fromkeys(calls)]
    return "\n".join([">>> import profset", '>>> shop = profset.read("receipts.csv")', *lines])


def function(command: dict[str, Any], first: str, returns: str, body: str) -> str:
    name = command["name"]
    keywords = [keyword(name, option) for option in command["options"]]
    keywords += [*(READ_EXTRAS if name == "read" else []), THREADS]
    signature = [
        first,
        "*",
        *(f"{word}: {hint} = {default}" for word, hint, default, _ in keywords),
    ]
    described = [
        textwrap.fill(f"{word}: {text}.", 88, subsequent_indent="    ")
        for word, *_, text in keywords
    ]
    sections = {
        "Args": "\n".join(described),
        "Example": READ_EXAMPLE if name == "read" else example(command),
    }
    doc = command["about"] + ".\n"
    doc += "".join(
        f"\n{title}:\n{textwrap.indent(text, '    ')}\n" for title, text in sections.items()
    )
    inside = textwrap.indent(f'"""{doc}"""\nreturn {body}\n', "    ")
    return f"\ndef {name}({', '.join(signature)}) -> {returns}:\n{inside}"


def source() -> str:
    commands = {command["name"]: command for command in json.loads(_native.describe())}
    read = commands.pop("read") | {"about": READ_ABOUT}
    sample = commands.pop("sample") | {
        "about": "Writes seeded, made-up receipts, and says what is planted in them"
    }
    report = commands.pop("report") | {"about": "Writes every analysis to one .html or .xlsx file"}
    path = 'self, path: Path = "report.html"'
    methods = function(
        report, path, "dict[str, Any]", "write_summarised(self._native.report, locals())"
    )
    shared = ""
    for name, command in commands.items():
        body = f'self._run("{name}", locals())'
        if name in ON_ONE_MACHINE:
            methods += function(command, "self", "Table", body)
        else:
            shared += function(command, "self", "Rows", body)
    text = HEADER + textwrap.indent(shared, "    ") + SHOP + textwrap.indent(methods, "    ")
    hints = [keyword("read", option)[:2] for option in read["options"]]
    text += READ_KEYWORDS + "".join(f"    {word}: {hint}\n" for word, hint in hints)
    text += function(read, "data: Any", "Shop", "Shop(read_shop(locals()))")
    text += function(
        sample, "path: Path", "dict[str, Any]", "write_summarised(_native.sample, locals())"
    )
    formatter = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(TARGET)]
    return subprocess.run(formatter, input=text, capture_output=True, text=True, check=True).stdout


if __name__ == "__main__":
    TARGET.write_text(source())
