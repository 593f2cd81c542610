"""What the benchmarks share: where the data is, and how a process is measured."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


def data_folder() -> Path:
    """The folder of public data, with `bench/` and `shops/` in it."""
    if "PROFSET_DATA" not in os.environ:
        sys.exit("Set PROFSET_DATA to the data folder; docs/benchmarks.md describes it.")
    return Path(os.environ["PROFSET_DATA"])


@dataclass(frozen=True)
class Run:
    """One finished process."""

    seconds: float
    cpu_seconds: float
    peak_mb: float
    stdout: str


def run(command: Sequence[str | Path]) -> Run:
    """Runs a command to its end, and fails with its messages if it fails."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if process.returncode != 0:
            raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{err.read()}")
        # Linux counts kilobytes and macOS bytes.
        peak_mb = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Run(seconds, usage.ru_utime + usage.ru_stime, peak_mb, out.read())


def print_row(*cells: object) -> None:
    """Prints one row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(*names: str) -> None:
    """Starts a Markdown table."""
    print_row(*names)
    print_row(*["---"] * len(names))
