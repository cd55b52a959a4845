"""A small Markov chain, drawn from its start downwards: numbered states, and a key beside them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from textwrap import shorten
from typing import TYPE_CHECKING

from solver.base.charts import COLOURS, grid, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Matrix = Sequence[Sequence[float]]  # [from][to]
Point = tuple[float, float]
RADIUS = 11  # of a state, in points
KEY_LINE = 0.17  # inches
END_COLOURS = {False: COLOURS[1], True: COLOURS[2]}


def diagram(title: str, states: Sequence[str], matrix: Matrix, ends: Mapping[int, bool]) -> "Figure":
    """State 0 is the start. `ends` says of each end whether it pays anything: then it is green."""
    places = _places(matrix)
    rows = 1 - min(y for _, y in places.values())

    def draw(axes: "Axes") -> None:
        axes.set_axis_off()
        axes.set(xlim=(0, 1), ylim=(0.5 - rows, 0.5))
        for state, row in enumerate(matrix):
            is_end = state in ends
            colour = END_COLOURS[ends[state]] if is_end else COLOURS[0]
            axes.scatter(*places[state], s=(2 * RADIUS) ** 2, marker="s" if is_end else "o", color=colour)
            axes.text(*places[state], str(state), color="white", ha="center", va="center", weight="bold")
            for after, chance in enumerate(row):
                if chance and not is_end:
                    _arrow(axes, places[state], places[after], chance)
        key = [f"{state}  {literal(shorten(words, 75))}" for state, words in enumerate(states)]
        axes.text(1.02, 0.5, "\n".join(key), transform=axes.transAxes, va="center", size=8, linespacing=1.5)

    figure = grid([(title, [draw])])
    figure.set_size_inches(11, 0.6 + max(0.85 * rows, KEY_LINE * len(states)))
    return figure


def _places(matrix: Matrix) -> dict[int, Point]:
    """Each state lies as near as it can under those above that lead to it."""
    rows = defaultdict[int, list[int]](list)
    for state, depth in _depths(matrix).items():
        rows[depth].append(state)
    places: dict[int, Point] = {}

    def pull(state: int) -> float:
        return fmean([x for before, (x, _) in places.items() if matrix[before][state]] or [0])

    for depth, row in sorted(rows.items()):
        for place, state in enumerate(sorted(sorted(row), key=pull)):
            places[state] = (place + 0.5) / len(row), -depth
    return places


def _depths(matrix: Matrix) -> dict[int, int]:
    """The longest way from the start to each state, leaving out the steps that close a cycle."""
    seen, finished = set[int](), list[int]()

    def visit(state: int) -> None:
        seen.add(state)
        for after, chance in enumerate(matrix[state]):
            if chance and after not in seen:
                visit(after)
        finished.append(state)

    visit(0)
    depths: dict[int, int] = {}
    for state in reversed(finished):
        depths[state] = max(
            (depth + 1 for before, depth in depths.items() if matrix[before][state]), default=0
        )
    return depths


def _arrow(axes: "Axes", start: Point, end: Point, chance: float) -> None:
    from matplotlib.transforms import Affine2D

    words = "" if chance == 1 else f"{chance:.2g}"
    if start == end:
        axes.annotate(f"↺ {words}", start, (RADIUS + 2, 0), textcoords="offset points", va="center", size=8)
        return
    bend = 0 if start[1] - end[1] == 1 else 0.2  # round the states that lie between
    line = {"arrowstyle": "-|>", "color": COLOURS[-1], "connectionstyle": f"arc3,rad={bend}", "lw": 0.8}
    arrow = axes.annotate("", end, start, arrowprops=line | {"shrinkA": RADIUS, "shrinkB": RADIUS + 2})

    def part_way(_: object) -> Affine2D:
        """On the arc, which is laid out in pixels."""
        first, last = (complex(*axes.transData.transform(point)) for point in (start, end))
        control = (first + last) / 2 - 1j * bend * (last - first)
        point = 0.16 * first + 0.48 * control + 0.36 * last  # three fifths along
        return Affine2D().translate(point.real, point.imag)

    arrow.set_zorder(0)
    backing = {"facecolor": "white", "edgecolor": "none", "pad": 0.5}
    axes.annotate(words, (0, 0), xycoords=part_way, ha="center", va="center", size=7, bbox=backing)
