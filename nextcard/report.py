"""`report`: the main results with their figures, as one HTML file that needs nothing else."""

import base64
import html
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from nextcard import figures
from solver import Comparison, HigherLower, Yakelin, mistakes, solve, solve_all, states, stats
from solver.base.errors import whole_number
from solver.base.files import PathLike, atomic
from solver.base.settings import Options
from solver.model.result import Table, percent

# Wins in 999,999 games, from seamsay.xyz, "The Maths Of Play Your Cards Right".
PUBLISHED_GAMES = 999_999
PUBLISHED_WINS: dict[tuple[str, Any], int] = {
    ("random", "choose"): 22_834,
    ("simple", "low"): 168_331,
    ("simple", "high"): 168_971,
    ("counting", "choose"): 193_113,
}
HEAD = '<!doctype html><html lang="en"><meta charset="utf-8"><title>nextcard</title>'
STYLE = """body{font:16px/1.5 system-ui,sans-serif;max-width:62rem;margin:2rem auto;padding:0 1rem;color:#222}
img{max-width:100%}table{border-collapse:collapse;font-size:.88rem;font-variant-numeric:tabular-nums;
display:block;overflow-x:auto}td,th{padding:.15rem .7rem;text-align:left;border-bottom:1px solid #ddd}"""


def report(output: PathLike, ranks: int, options: Options) -> None:
    ranks = whole_number("ranks", ranks, 3, 13)
    with atomic(output) as file:
        file.write(f"{HEAD}<style>{STYLE}</style>")
        file.write(
            f"<h1>Two card games, solved exactly</h1>{_words(f'Each is played with {4 * ranks} cards.')}"
        )
        for section in _higher_lower, _yakelin, _growth:
            file.writelines(section(ranks, options))
        file.write("</html>\n")


def _higher_lower(ranks: int, options: Options) -> Iterator[str]:
    game = HigherLower(ranks=ranks)
    solutions = solve_all([game], [*game.strategies, "optimal"], **options)
    yield "<h2>Higher or lower</h2>"
    yield _words(f"The best play wins {solutions[-1].value}.")
    panels = figures.values(Comparison(solutions))
    if game == HigherLower():
        panels.append(lambda axes: _published(axes, options))
        yield _words(
            "The simulations are from seamsay.xyz, The Maths Of Play Your Cards Right: 999,999 games each."
        )
    yield _figure("The chance to win by strategy", panels) + Comparison(solutions)._repr_html_()
    yield "<h3>Where counting goes wrong</h3>" + mistakes(game, "counting", top=5, **options)._repr_html_()
    best = stats(game, **options)
    yield "<h3>By starting card, with the best play</h3>"
    yield (
        _figure("Wins, rounds survived and losses on a tie", figures.by_starting_card(best))
        + best._repr_html_()
    )
    yield "<h3>States</h3>" + states(game, **options)._repr_html_()


def _published(axes: Axes, options: Options) -> None:
    for place, ((strategy, aces), wins) in enumerate(PUBLISHED_WINS.items()):
        p = float(solve(HigherLower(aces=aces), strategy, **options).value)
        margin = 1.96 * (p * (1 - p) / PUBLISHED_GAMES) ** 0.5
        axes.errorbar(place, wins / PUBLISHED_GAMES - p, margin, fmt="o", capsize=5, color=figures.COLOURS[0])
    names = [strategy + f"\naces {aces}" * (aces != "choose") for strategy, aces in PUBLISHED_WINS]
    axes.set_xticks(range(len(names)), names)
    axes.axhline(0, color="black", linewidth=0.8)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_title("Published simulation less exact value, with 95% margin", fontsize="medium")
    axes.margins(x=0.25)


def _yakelin(ranks: int, options: Options) -> Iterator[str]:
    game = Yakelin(ranks=ranks)
    tables = [replace(game, table=table) for table in range(1, game.cards + 1)]
    solutions = solve_all(tables, [*game.strategies, "optimal"], **options)
    ten = [solution for solution in solutions if solution.game == game]
    yield "<h2>Yakelin</h2>" + _words(f"With ten cards on the table, the best play wins {ten[-1].value}.")
    yield _figure(
        "The chance to win by table size, and gaps to optimal", figures.values(Comparison(solutions))
    )
    yield Comparison(ten, 3)._repr_html_()

    casino = Comparison(
        [s for s in solutions if s.strategy in ("random", "optimal") and s.game in tables[:20]], 3
    )
    yield "<h3>The casino</h3>" + _figure("The house edge by table size", figures.values(casino)[-1:])
    yield _words(*Comparison([s for s in solutions if s.strategy in ("random", "optimal")], 3).house_loses())

    yield "<h3>The capped game</h3>"
    yield _words("Ben Houghton invented the game. His simulator caps the table at its starting size.")
    few = [table for table in (2, 5, 10, 20, 30) if table <= game.cards]
    capped = solve_all([replace(game, table=t, capped=True) for t in few], ["random", "optimal"], **options)
    described = [
        s for s in solutions if s.strategy in ("random", "optimal") and s.game in [tables[t - 1] for t in few]
    ]
    pairs = list(zip([table for table in few for _ in range(2)], described, capped, strict=True))
    lost = {
        name: {t: float(a.value - b.value) for t, a, b in pairs if a.strategy == name}
        for name in ("random", "optimal")
    }
    panels = [
        *figures.values(Comparison([*described, *capped]))[:1],
        figures.lines("What the cap takes away", figures.axis_label(game, "table"), lost),
    ]
    rows = [(str(t), a.strategy, percent(a.value), percent(b.value)) for t, a, b in pairs]
    yield _figure("The capped game beside the described one", panels)
    yield Table("", ("Table", "Strategy", "As described", "Capped"), rows).to_html()

    best = stats(game, **options)
    endings, means, _, notes = best.tables()
    yield "<h3>How long a game lasts</h3>" + _figure("The length of the game", figures.lengths(best))
    yield endings.to_html() + means.to_html() + notes.to_html()


def _growth(ranks: int, options: Options) -> Iterator[str]:
    sizes = range(3, ranks + 1)
    families: dict[str, list[HigherLower | Yakelin]] = {
        "yakelin": [Yakelin(ranks=size) for size in sizes],
        "hilo, to the last card": [HigherLower(ranks=size, rounds="all") for size in sizes],
    }
    fresh: Options = {**options, "cache": False}  # a cached answer may have shared its pass
    solve_all([HigherLower(), Yakelin(ranks=3)], **fresh)  # loading the kernels is not solving
    solved = {
        name: {4 * game.ranks: solve(game, **fresh) for game in games} for name, games in families.items()
    }
    panels = [
        figures.lines(
            title,
            "Cards in the deck",
            {n: {c: getattr(s, key) for c, s in by.items()} for n, by in solved.items()},
            "log",
        )
        for title, key in (
            ("States solved", "states"),
            ("Seconds, on the machine that wrote this", "seconds"),
        )
    ]
    yield "<h2>As the deck grows</h2>" + _figure("States and solving time by deck size", panels)


def _words(*sentences: str) -> str:
    return Table(notes=sentences).to_html()


def _figure(caption: str, panels: Sequence[figures.Panel]) -> str:
    data = base64.b64encode(figures.render(figures.grid([("", panels)]), "png")).decode()
    return f'<p><img alt="{html.escape(caption)}" src="data:image/png;base64,{data}"></p>'
