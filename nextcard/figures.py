"""The figures of `--plot` and of the report. Each draws results that it is given, and computes nothing."""

import io
import warnings
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from solver import Comparison, Number, Solution, casino
from solver.games.hilo.stats import HigherLowerStats
from solver.games.yakelin.stats import YakelinStats
from solver.model.game import option_text, rules_of, title_of
from solver.questions.comparison import varying_rules
from solver.questions.stats import Endings

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#666666")  # Okabe and Ito
Panel = Callable[[Axes], None]


def render(figure: Figure, form: str) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), rc_context({"svg.hashsalt": "nextcard"}):  # missing glyphs
        figure.savefig(buffer, format=form, dpi=130, metadata={"Date": None} if form == "svg" else None)
    return buffer.getvalue()


def figure_of(answers: Sequence[Any]) -> Figure:
    rows = [(each.title() if hasattr(each, "title") else "", _PANELS[type(each)](each)) for each in answers]
    return grid(rows)


def grid(rows: Sequence[tuple[str, Sequence[Panel]]]) -> Figure:
    width = max(len(panels) for _, panels in rows)
    figure = Figure((max(7.0, 4.6 * width), 3.9 * len(rows)), layout="constrained")
    for part, (title, panels) in zip(figure.subfigures(len(rows), squeeze=False).flat, rows, strict=True):
        if title:
            part.suptitle(_text(title), fontweight="bold")
        for axes, panel in zip(part.subplots(1, len(panels), squeeze=False).flat, panels, strict=True):
            axes.spines[["top", "right"]].set_visible(False)
            axes.set_prop_cycle(color=COLOURS)
            axes.grid(axis="y", alpha=0.25)
            axes.set_axisbelow(True)
            panel(axes)
    return figure


def lines(title: str, x: str, series: Mapping[str, Mapping[int, float]], scale: str = "percent") -> Panel:
    """`scale` is percent, linear or log."""

    def draw(axes: Axes) -> None:
        for number, (name, points) in enumerate(series.items()):
            shown = {at: value for at, value in points.items() if value > 0 or scale != "log"}
            style = {"marker": "o" * (len(points) <= 16), "markersize": 4, "linewidth": 1.5}
            dashes = ("-", "--", "-.", ":")[number % 4]  # so that close curves stay visible
            axes.plot(list(shown), list(shown.values()), linestyle=dashes, label=_text(name), **style)  # type: ignore[arg-type]
        if any(value < 0 for points in series.values() for value in points.values()) and scale != "log":
            axes.axhline(0, color="black", linewidth=0.8)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        _label(axes, title, x, scale)
        if len(series) > 1 or "" not in series:
            axes.legend(frameon=False, fontsize="small")

    return draw


def bars(title: str, x: str, heights: Mapping[str, float], scale: str = "percent") -> Panel:
    def draw(axes: Axes) -> None:
        drawn = axes.bar(range(len(heights)), list(heights.values()))
        axes.margins(y=0.08)
        step = -(-len(heights) // 16)
        axes.set_xticks(range(0, len(heights), step), [_text(name) for name in heights][::step])
        if len(heights) <= 8:
            axes.bar_label(
                drawn, [f"{h * 100:.5g}%" if scale == "percent" else f"{h:.6g}" for h in heights.values()]
            )
        _label(axes, title, x, scale)

    return draw


def values(comparison: Comparison) -> list[Panel]:
    """Bars by strategy; or over a range, curves with their gaps to optimal, and any house edge."""
    solutions, payout = comparison.solutions, comparison.payout
    varying = varying_rules([solution.game for solution in solutions])
    what, scale = ("Chance to win", "percent") if solutions[0].is_chance else ("Expected payoff", "linear")
    title = f"{what}: {title_of(solutions[0].game, without=varying)}"
    numeric = [rule for rule in varying if type(rules_of(solutions[0].game)[rule]) is int]
    if not numeric:
        return [bars(title, "Strategy", {_series(s, varying): float(s.value) for s in solutions}, scale)]
    rule = numeric[-1]

    def curves(measure: Callable[[Solution], Number | None]) -> dict[str, dict[int, float]]:
        found = defaultdict[str, dict[int, float]](dict)
        for solution in solutions:
            if (value := measure(solution)) is not None:
                name = _series(solution, [other for other in varying if other != rule])
                found[name][rules_of(solution.game)[rule]] = float(value) * (abs(value.centre) > value.error)
        return found

    x, gaps = (
        axis_label(solutions[0].game, rule),
        curves(lambda s: None if s.strategy == "optimal" else comparison.gap(s)),
    )
    heights = [float(solution.value) for solution in solutions]
    panels = [
        lines(title, x, curves(lambda s: s.value), "log" if 0 < min(heights) < max(heights) / 1000 else scale)
    ]
    if any(gap > 0 for points in gaps.values() for gap in points.values()):
        panels.append(lines("Gap to optimal", x, gaps, "log"))
    if payout is not None:
        panels.append(
            lines(f"House edge, paying {payout} for 1", x, curves(lambda s: casino(s, payout).house_edge))
        )
    return panels


def by_starting_card(stats: HigherLowerStats) -> list[Panel]:
    cards, x = stats.starting_cards, "Starting card"
    if stats.game.goal == "score":
        return [bars("Mean right calls", x, {c.card: float(c.right_calls) for c in cards}, "linear")]
    return [
        bars("Chance to win", x, {c.card: float(c.win) for c in cards}),
        bars("Mean rounds survived", x, {c.card: float(c.mean_survived) for c in cards}, "linear"),
        bars("Chance to lose on a tie", x, {c.card: float(c.tie) for c in cards}),
    ]


def lengths(stats: YakelinStats) -> list[Panel]:
    series = {
        "all games": {length.cards: float(length.chance) for length in stats.lengths},
        "given a win": {length.cards: float(length.chance_given_win) for length in stats.lengths},
    }
    return [lines("Length of the game", "Cards turned", series)]


def endings(stats: Endings) -> list[Panel]:
    return [
        bars(
            "Chance of each ending", "Payoff", {f"{e.payoff} {e.how}": float(e.chance) for e in stats.endings}
        )
    ]


def axis_label(game: Any, rule: str) -> str:
    meaning = next(field.metadata.get("meaning", rule) for field in fields(game) if field.name == rule)
    return str(meaning).partition(",")[0].rstrip(".")


def _series(solution: Solution, rules: Sequence[str]) -> str:
    return " ".join(
        [
            solution.strategy,
            *(option_text(solution.game, rule, rules_of(solution.game)[rule]) for rule in rules),
        ]
    )


def _label(axes: Axes, title: str, x: str, scale: str) -> None:
    axes.set_title(_text(title), fontsize="medium", wrap=True)
    axes.set_xlabel(_text(x))
    if scale == "percent":
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    else:
        axes.set_yscale(scale)


def _text(words: str) -> str:
    """A dollar sign would start mathematics, and a leading underscore would hide a legend's entry."""
    return words.replace("$", r"\$").lstrip("_")


_PANELS: dict[type, Callable[[Any], list[Panel]]] = {
    Comparison: values,
    HigherLowerStats: by_starting_card,
    YakelinStats: lengths,
    Endings: endings,
}
