"""Every example in the docs, the docstrings and the help runs."""

import doctest
import importlib
import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from profset import _native

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def run_shell(lines):
    done = subprocess.run(["bash", "-ec", "\n".join(lines)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "sh")], ids=lambda p: p.name
)
def test_shell_examples(page, desk):
    run_shell(blocks(page, "sh"))


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "python") and page.stem != "spark"],
    ids=lambda p: p.name,
)
def test_python_examples(page, desk):
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize(
    "name", ["profset", "profset._commands", "profset._table", "profset.mlxtend"]
)
def test_docstring_examples(name, desk):
    outcome = doctest.testmod(importlib.import_module(name))
    assert outcome.attempted > 0 and outcome.failed == 0


def test_every_command_has_an_example_in_its_help(desk):
    for command in json.loads(_native.describe()):
        if command["name"] != "read":
            examples = re.findall(r"^ +(profset .*)", command["examples"], re.MULTILINE)
            assert examples, command["name"]
            run_shell(examples)


def test_the_typed_calls_are_in_step_with_the_rust_options():
    script = runpy.run_path(str(ROOT / "scripts" / "write_python_api.py"))
    assert script["TARGET"].read_text() == script["source"](), "run scripts/write_python_api.py"


def test_the_stub_is_in_step_with_the_native_module(tmp_path):
    check = [
        sys.executable,
        "-m",
        "mypy.stubtest",
        "--mypy-config-file",
        "mypy.ini",
        "profset._native",
    ]
    (tmp_path / "mypy.ini").write_text("[mypy]\nignore_missing_imports = True\n")
    done = subprocess.run(check, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout
