"""`--plot FILE`. The file is opened before any solving, and matplotlib is imported only if it is wanted."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from solver import FileError, RulesError
from solver.base.charts import render
from solver.base.files import atomic
from solver.model.result import Displayed, figure_of

MOST_ANSWERS = 8  # each is a row of panels


@contextmanager
def plotting(path: str | None, answers: int = 1) -> Iterator[Callable[[Sequence[Displayed]], object]]:
    if path is None:
        yield lambda found: None
        return
    if (suffix := Path(path).suffix.lower()) not in (".png", ".svg", ".pdf"):
        raise FileError(f"--plot must end in .png, .svg or .pdf, not {path!r}")
    if answers > MOST_ANSWERS:
        raise RulesError(f"--plot can show at most {MOST_ANSWERS} sets of statistics, not {answers}")
    with atomic(path, binary=True) as file:
        yield lambda found: file.write(render(figure_of(found), suffix[1:]))
