"""The figures of `--plot` and of the report. Each draws results that it is given, and computes nothing."""

import io
import math
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from fractions import Fraction
from itertools import accumulate
from typing import Any

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from solver import Comparison, Number, Solution
from solver.games.hilo.stats import HigherLowerStats
from solver.games.yakelin.stats import YakelinStats
from solver.model.game import option_text, rules_of, title_of
from solver.questions.comparison import varying_rules
from solver.questions.payoff import Payoff
from solver.questions.stats import Endings

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#666666")  # Okabe and Ito
DASHES = ("-", "--", "-.", ":")  # so that close curves stay visible
MOST_NAMED = 12  # payoffs, each under a bar of its own
Panel = Callable[[Axes], None]


@contextmanager
def _own_style() -> Iterator[None]:
    """The user's matplotlibrc may ask for what we cannot give, such as text set by LaTeX."""
    with style.context(["default", {"svg.hashsalt": "nextcard"}]):
        yield


@_own_style()
def render(figure: Figure, form: str) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # of missing glyphs
        figure.savefig(buffer, format=form, dpi=130, metadata={"Date": None} if form == "svg" else None)
    return buffer.getvalue()


def figure_of(answers: Sequence[Any]) -> Figure:
    rows = [(each.title() if hasattr(each, "title") else "", _PANELS[type(each)](each)) for each in answers]
    return grid(rows)


@_own_style()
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


def lines(title: str, x: str, series: Mapping[str, Mapping[Any, float]], scale: str = "percent") -> Panel:
    """Curves by name, each from numbers to heights. `scale` is percent, linear or log."""

    def draw(axes: Axes) -> None:
        for number, (name, points) in enumerate(series.items()):
            shown = sorted(at for at, height in points.items() if height > 0 or scale != "log")
            axes.plot(
                [float(at) for at in shown],
                [points[at] for at in shown],
                linestyle=DASHES[number % len(DASHES)],
                linewidth=1.5,
                marker="o" if len(points) <= 16 else "",
                markersize=4,
                label=_text(name),
            )
        if any(value < 0 for points in series.values() for value in points.values()) and scale != "log":
            axes.axhline(0, color="black", linewidth=0.8)
        whole = all(at == int(at) for points in series.values() for at in points)
        axes.xaxis.set_major_locator(MaxNLocator(integer=whole, steps=[1, 2, 5, 10]))
        _label(axes, title, x, scale)
        if len(series) > 1 or "" not in series:
            axes.legend(frameon=False, fontsize="small")

    return draw


def bars(title: str, x: str, heights: Mapping[str, float], scale: str = "percent") -> Panel:
    def draw(axes: Axes) -> None:
        drawn = axes.bar(range(len(heights)), list(heights.values()))
        axes.margins(y=0.08)
        step = math.ceil(len(heights) / 16)
        axes.set_xticks(range(0, len(heights), step), [_text(name) for name in heights][::step])
        if len(heights) <= 8:
            axes.bar_label(
                drawn, [f"{h * 100:.5g}%" if scale == "percent" else f"{h:.6g}" for h in heights.values()]
            )
        _label(axes, title, x, scale)

    return draw


def values(comparison: Comparison) -> list[Panel]:
    """Bars by strategy; or over a range, curves with their gaps to optimal, and any house edge."""
    solutions, first = comparison.solutions, comparison.solutions[0].game
    varying = varying_rules([solution.game for solution in solutions])
    is_chance = all(solution.is_chance for solution in solutions)
    what, scale = ("Chance to win", "percent") if is_chance else ("Expected payoff", "linear")
    title = f"{what}: {title_of(first, without=varying)}"
    numeric = [rule for rule in varying if all(_is_number(rules_of(s.game)[rule]) for s in solutions)]
    if not numeric:
        return [bars(title, "Strategy", {_series(s, varying): float(s.value) for s in solutions}, scale)]
    rule, x = numeric[-1], axis_label(first, numeric[-1])

    def curves(measure: Callable[[Solution], Number | None]) -> dict[str, dict[Any, float]]:
        found = defaultdict[str, dict[Any, float]](dict)
        for solution in solutions:
            if (value := measure(solution)) is not None:
                name = _series(solution, [other for other in varying if other != rule])
                is_noise = abs(value.centre) <= value.error
                found[name][rules_of(solution.game)[rule]] = 0.0 if is_noise else float(value)
        return found

    heights = [float(solution.value) for solution in solutions]
    if 0 < min(heights) < max(heights) / 1000:
        scale = "log"
    panels = [lines(title, x, curves(lambda s: s.value), scale)]
    gaps = curves(lambda s: None if s.strategy == "optimal" else comparison.gap(s))
    if any(gap > 0 for points in gaps.values() for gap in points.values()):
        panels.append(lines("Gap to optimal", x, gaps, "log"))
    if comparison.terms:
        edges = curves(lambda s: bet.house_edge if (bet := comparison.bet(s)) else None)
        panels.append(lines(f"House edge, {comparison.terms}", x, edges))
    return panels


def payoffs(payoff: Payoff) -> list[Panel]:
    """A bar for each of a few payoffs. Many lie along a scale, beside the chance to reach each."""
    if payoff.distribution is None:
        spread = {"mean": float(payoff.mean), "standard deviation": payoff.standard_deviation}
        return [bars("The payoff", "", spread, "linear")]
    chances = {each.payoff.centre: each.chance.centre for each in payoff.distribution}
    named = {f"{float(amount):.6g}": float(chance) for amount, chance in chances.items()}
    if len(named) == len(chances) <= MOST_NAMED:
        return [bars("Chance of each payoff", "Payoff", named)]
    amounts = [float(amount) for amount in chances]

    def each_payoff(axes: Axes) -> None:
        heights = [float(chance) for chance in chances.values()]
        axes.vlines(amounts, 0, heights, color=COLOURS[0], linewidth=min(6, max(0.8, 150 / len(amounts))))
        axes.axvline(float(payoff.mean), color=COLOURS[1], linestyle="--", label=f"mean {payoff.mean:.6g}")
        axes.set_ylim(bottom=0)
        axes.legend(frameon=False, fontsize="small")
        _label(axes, "Chance of each payoff", "Payoff", "percent")

    def at_least(axes: Axes) -> None:
        tail = [float(chance) for chance in accumulate(reversed(chances.values()))][::-1]
        axes.step(amounts, tail, where="pre")
        _label(axes, "Chance of at least this much", "Payoff", "log" if tail[-1] < 1e-3 else "percent")

    return [each_payoff, at_least]


def by_starting_card(stats: HigherLowerStats) -> list[Panel]:
    cards, x = stats.starting_cards, "Starting card"
    payoff = getattr(stats, "payoff", None)
    whole = payoffs(payoff) if payoff else []
    if stats.game.keeps_score:
        return [bars("Mean right calls", x, {c.card: float(c.right_calls) for c in cards}, "linear"), *whole]
    if whole:
        return [bars("Chance to win", x, {c.card: float(c.win) for c in cards}), *whole]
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
    if stats.payoff:
        return payoffs(stats.payoff)
    return [
        bars(
            "Chance of each ending", "Payoff", {f"{e.payoff} {e.how}": float(e.chance) for e in stats.endings}
        )
    ]


def axis_label(game: Any, rule: str) -> str:
    meaning = next(field.metadata.get("meaning", rule) for field in fields(game) if field.name == rule)
    return str(meaning).partition(",")[0].rstrip(".")


def _is_number(value: Any) -> bool:
    return type(value) in (int, float, Fraction) and abs(value) < 1e300


def _series(solution: Solution, rules: Sequence[str]) -> str:
    options = (option_text(solution.game, rule, rules_of(solution.game)[rule]) for rule in rules)
    return " ".join([solution.strategy, *options])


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
