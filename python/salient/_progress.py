"""A progress bar for long work."""

import sys
import time
from typing import Any

DELAY = 0.5  # seconds of work that need no bar


class Progress:
    """Shows how far a call has come or, if the program cannot tell, how long it has taken."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._done = self._total = 0
        self._start = time.monotonic()
        self._bar: Any = None

    def advance(self, label: str, done: int, total: int) -> None:
        self._label, self._done, self._total = label, done, total
        self.show()

    def show(self) -> None:
        if time.monotonic() - self._start < DELAY or not is_watched():
            return
        if self._bar is None:
            from tqdm import tqdm  # only now, since most calls never need it

            self._bar = tqdm(leave=False, bar_format=" ", ncols=60)
        is_measured = 0 < self._done <= self._total
        self._bar.bar_format = "{l_bar}{bar}| {elapsed}" if is_measured else "{desc}: {elapsed}"
        self._bar.desc = self._label
        self._bar.n = self._done
        self._bar.total = self._total if is_measured else None
        self._bar.refresh()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


def is_watched() -> bool:
    """Report whether standard error is a terminal or a notebook, and not a log."""
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
