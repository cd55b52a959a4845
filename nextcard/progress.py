"""Progress on stderr: a bar on a terminal, or an occasional line in a log. Quick work shows nothing."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from nextcard.text import plain
from solver.base.settings import COMPILING


class Meter:
    """The libraries' progress callback. The time left is the work left over the task's rate so far."""

    def __init__(self) -> None:
        self.terminal, self.lock = sys.stderr.isatty(), threading.Lock()
        self.next_show = time.monotonic() + (0.7 if self.terminal else 10)
        self.task, self.since, self.first, self.done = "", 0.0, 0.0, 0.0
        self.announced = False
        self.bar: Any = None

    def __call__(self, task: str, done: float, total: float) -> None:
        with self.lock, suppress(OSError):
            now = time.monotonic()
            if task == COMPILING:
                self.task = ""  # the rate starts afresh
                if not self.announced:
                    print("nextcard: compiling, on first use only (about ten seconds)", file=sys.stderr)
                self.announced = True
                return
            if task != self.task or done < self.done:
                self.task, self.since, self.first = task, now, done
            self.done = done
            if now >= self.next_show:
                self.next_show = now + (0.1 if self.terminal else 10)
                self._show(plain(task), done, total, now - self.since)

    def clear(self) -> None:
        if self.bar:
            self.bar.stop()
        self.bar = None

    def _show(self, task: str, done: float, total: float, seconds: float) -> None:
        status = f"{done / total:.0%}" if total else f"{int(done):,}" * bool(done)
        if total and done > self.first and seconds > 0.5:
            left = round((total - done) * seconds / (done - self.first))
            status += f", {left // 60}:{left % 60:02} left"
        if not self.terminal:
            print(f"nextcard: {task}: {status}", file=sys.stderr)
            return
        if not self.bar:
            from rich import console, progress

            name, state = (
                progress.TextColumn(f"{{task.fields[{key}]}}", markup=False) for key in ("name", "status")
            )
            self.bar = progress.Progress(
                name, progress.BarColumn(), state, console=console.Console(stderr=True), transient=True,
                redirect_stdout=False,
            )  # fmt: skip
            self.bar.add_task("", name="", status="")
            self.bar.start()
        self.bar.update(0, completed=done / total if total else 0, total=1.000001, name=task, status=status)


@contextmanager
def progress_on_stderr() -> Iterator[Meter]:
    meter = Meter()
    try:
        yield meter
    finally:
        meter.clear()
