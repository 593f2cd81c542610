"""One line on stderr while long work lasts, where a person is watching."""

import sys


class Bar:
    def __init__(self) -> None:
        on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._watched = on_terminal or "ipykernel" in sys.modules
        self._width = 0

    def show(self, stage: str, done: int, total: int) -> None:
        share = f" {min(done / total, 1):.0%}" if total else ""
        self._write(f"profset: {stage}{share}")

    def clear(self) -> None:
        self._write("")

    def _write(self, line: str) -> None:
        if self._watched:
            print(f"\r{line:{self._width}}\r", end="", file=sys.stderr, flush=True)
            self._width = len(line)
