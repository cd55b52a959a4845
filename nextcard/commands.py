"""The commands. Each is a thin call of the library function of the same name, or nearly."""

import inspect
import re
from collections.abc import Callable
from typing import Annotated, Any

import typer

import solver
from montecarlo.checking.judge import ALPHA
from nextcard import output
from nextcard.cluster import cluster
from nextcard.options import Answer, Asked, with_options
from nextcard.plots import plotting
from solver import HigherLower, HistoryError, RulesError, Yakelin
from solver.base.settings import size_text
from solver.model.result import Table
from solver.questions.comparison import read_payout
from solver.questions.formula import Formula

app = typer.Typer(
    help="Exact odds and optimal play for card-guessing games. Start with: nextcard solve hilo",
    add_completion=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)
_STRATEGIES = "hilo: random, simple, counting. yakelin: random, suit-first, rank-first, greedy. Also optimal"
_ONE_STRATEGY = f"{_STRATEGIES}, FILE.py:NAME, or a policy file."
Strategies = Annotated[
    str, typer.Option(metavar="NAMES", help=f"{_ONE_STRATEGY} Several with commas, or all.")
]
Plot = Annotated[str | None, typer.Option(metavar="FILE", help="Draw it too, as .png, .svg or .pdf.")]
Seed = Annotated[int | None, typer.Option(metavar="S", help="Repeat an earlier run.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")]


def _count(text: str) -> int:
    """People write big counts as 1e6 or 1,000,000."""
    if not (
        match := re.fullmatch(r"(-?[0-9]+)(?:e([0-9]{1,2}))?", re.sub(r"[,_](?=[0-9]{3})", "", str(text)))
    ):
        raise typer.BadParameter(f"{text!r} is not a whole number")
    return int(match[1]) * int(10 ** int(match[2] or 0))


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("nextcard", version("nextcard"))
        raise typer.Exit


@app.callback()
def _(
    version: Annotated[
        bool, typer.Option("--version", metavar=" ", callback=_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def command(game: bool = True, formats: bool = True) -> Callable[[Callable[..., Answer]], None]:
    def register(function: Callable[..., Answer]) -> None:
        app.command()(with_options(function, game, formats))

    return register


@command()
def solve(
    asked: Asked,
    strategy: Strategies = "optimal",
    exact: Annotated[
        bool, typer.Option("--exact", metavar=" ", help="A fraction even where that takes minutes.")
    ] = False,
    payout: Annotated[str | None, typer.Option(metavar="X", help="Price a bet that pays X for 1.")] = None,
    plot: Plot = None,
    scheduler: Scheduler = None,
) -> Answer:
    """What is the exact value?"""
    strategies = asked.strategies(strategy)
    if payout is not None:
        read_payout(payout, asked.games[0])
    with plotting(plot) as draw, cluster(scheduler) as executor:
        solutions = solver.solve_all(asked.games, strategies, exact=exact, executor=executor, **asked.options)
        draw([answer := solver.Comparison(solutions, payout)])
    return answer


@command()
def stats(asked: Asked, strategy: Strategies = "optimal", plot: Plot = None) -> Answer:
    """How do games go and end?"""
    pairs = asked.pairs(strategy)
    with plotting(plot, len(pairs)) as draw:
        draw(results := [solver.stats(*pair, **asked.options) for pair in pairs])
    return results


@command()
def simulate(
    asked: Asked,
    strategy: Strategies = "optimal",
    games: Annotated[int, typer.Option(metavar="N", parser=_count, help="Games to play.")] = 1_000_000,
    seed: Seed = None,
    estimator: Annotated[
        str, typer.Option(metavar="plain|weighted", help="weighted measures rare wins.")
    ] = "plain",
    output: Annotated[str | None, typer.Option(metavar="FILE", help="Write a CSV row for each game.")] = None,
    scheduler: Scheduler = None,
) -> Answer:
    """What do real shuffles give?"""
    from montecarlo import simulate

    pairs = asked.pairs(strategy)
    if output is not None and len(pairs) > 1:
        raise RulesError("--output takes one set of rules and one strategy")
    how: dict[str, Any] = {"games": games, "seed": seed, "estimator": estimator, "output": output}
    with cluster(scheduler) as executor:
        return [simulate(*pair, executor=executor, **how, **asked.options) for pair in pairs]


@command()
def check(
    asked: Asked,
    strategy: Annotated[
        str, typer.Option(metavar="NAME", help=f"What the simulation played. {_ONE_STRATEGY}")
    ],
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="A row a setting, or a row a game.")
    ] = None,
    wins: Annotated[int | None, typer.Option(metavar="W", help="Games won.")] = None,
    rate: Annotated[
        str | None, typer.Option(metavar="R", help="The win rate as printed: 0.285 or 28.5%.")
    ] = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", parser=_count, help="Games played, in each row.")
    ] = None,
    alpha: Annotated[float, typer.Option(metavar="A", help="The false-alarm rate.")] = ALPHA,
    column: Annotated[
        list[str] | None, typer.Option(metavar="HEADER=MEANING", help="How to read a column.")
    ] = None,
    scheduler: Scheduler = None,
) -> Answer:
    """Is this simulation right? If not, what is it playing?"""
    from montecarlo import check

    if odd := [text for text in column or () if "=" not in text]:
        raise RulesError(f"--column must be HEADER=MEANING, not {odd[0]!r}")
    columns = {header: meaning for header, _, meaning in (text.rpartition("=") for text in column or ())}
    data: dict[str, Any] = {
        "wins": wins,
        "rate": rate,
        "games": games,
        "alpha": alpha,
        "columns": columns or None,
    }
    with cluster(scheduler) as executor:
        game, played = asked.game("check"), asked.strategy(strategy, "check")
        return check(game, played, file, executor=executor, **data, **asked.options)


@command()
def policy(
    asked: Asked,
    against: Annotated[
        str | None, typer.Option(metavar="STRATEGY", help=f"Find its mistakes. {_ONE_STRATEGY}")
    ] = None,
    top: Annotated[int, typer.Option(metavar="K", help="Positions to show.")] = 10,
    output: Annotated[
        str | None, typer.Option(metavar="FILE", help="Write every position, as .csv or .jsonl.")
    ] = None,
) -> Answer:
    """What is the best play? Where does a strategy go wrong?"""
    if output is not None:
        if against is not None:
            raise RulesError("--output writes the optimal policy, so it cannot go with --against; use --csv")
        return [solver.write_policy(asked.game("--output"), output, **asked.options)]
    if against is not None:
        return [solver.mistakes(*pair, top=top, **asked.options) for pair in asked.pairs(against)]
    return [solver.best_play(game, top=top, **asked.options) for game in asked.games]


def _where(meaning: str, metavar: str, *names: str) -> Any:
    return typer.Option(
        *names, metavar=metavar, help=meaning, rich_help_panel="A position, in place of a history"
    )


@command()
def advise(
    asked: Asked,
    history: Annotated[list[str] | None, typer.Argument(help="The moves and cards so far, in order.")] = None,
    seen: Annotated[str | None, _where("The cards turned so far, in order.", "CARDS")] = None,
    last: Annotated[str | None, _where("yakelin: the last guess.", "CARD")] = None,
    on_table: Annotated[int | None, _where("yakelin: the cards now face down.", "N")] = None,
    call: Annotated[
        int | None, _where("hilo: the call to be made; by default, as if nothing was swapped.", "N")
    ] = None,
    lives_left: Annotated[int | None, _where("hilo: the lives left.", "N")] = None,
) -> Answer:
    """What should I do now?"""
    details = {"seen": seen, "last": last, "on_table": on_table, "call": call, "lives_left": lives_left}
    given = {name: value for name, value in details.items() if value is not None}
    moves = history[0] if history and len(history) == 1 else history or ()
    return [
        solver.advise(game, moves, position=_position(game, given), **asked.options) for game in asked.games
    ]


def _position(game: Any, given: dict[str, Any]) -> Any:
    known = inspect.signature(game.position).parameters if isinstance(game, HigherLower | Yakelin) else {}
    if strange := [name for name in given if name not in known]:
        raise HistoryError(f"--{strange[0].replace('_', '-')} is not part of a position in this game")
    return game.position(**{"seen": "", **given}) if given else None


@command(formats=False)
def play(
    asked: Asked,
    seed: Seed = None,
    hints: Annotated[
        bool, typer.Option("--hints", metavar=" ", help="Show the best move before each choice.")
    ] = False,
) -> Answer:
    """Let me play."""
    from nextcard.play import play

    return play(asked.game("play"), seed, hints, asked.options)


@command()
def states(asked: Asked) -> Answer:
    """How many states are there?"""
    return [solver.states(game, **asked.options) for game in asked.games]


class _Latex(Formula):
    def tables(self) -> list[Table]:
        return [Table(notes=[self.latex])]


@command()
def formula(
    asked: Asked,
    strategy: Annotated[str, typer.Option(metavar="NAMES", help=f"{_STRATEGIES}.")] = "optimal",
    variable: Annotated[str, typer.Option("--in", metavar="suits|ranks", help="The variable.")] = "suits",
    latex: Annotated[
        bool,
        typer.Option("--latex", metavar=" ", help="Print only the formula, as LaTeX. JSON always has it."),
    ] = False,
) -> Answer:
    """Is there a closed form?"""
    found = [solver.formula(*pair, variable, **asked.options) for pair in asked.pairs(strategy)]
    return [_Latex(**vars(each)) if latex else each for each in found]


@command()
def export(
    asked: Asked,
    output: Annotated[str, typer.Option(metavar="FILE", help="Storm's .drn, or scipy's .npz.")],
    strategy: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"Write its chain. {_ONE_STRATEGY}")
    ] = None,
) -> Answer:
    """Give me the Markov chain, or without --strategy the decision process."""
    played = None if strategy is None else asked.strategy(strategy, "export")
    return [solver.export(asked.game("export"), output, strategy=played, **asked.options)]


@command(game=False, formats=False)
def report(
    asked: Asked,
    output: Annotated[str, typer.Option(metavar="FILE", help="The HTML file.")] = "report.html",
    ranks: Annotated[int, typer.Option(metavar="N", help="Ranks, from 3 to 13; fewer is quicker.")] = 13,
) -> Answer:
    """All of it, with figures, in one HTML file."""
    from nextcard.report import report

    report(output, ranks, asked.options)
    print(f"Wrote {output}.")
    return []


@app.command()
def cache(
    clear: Annotated[bool, typer.Option("--clear", metavar=" ", help="Remove every entry.")] = False,
) -> None:
    """See or clear the cache."""
    from solver.base import cache

    limit = cache.limit()
    if clear:
        cache.clear()
    sizes = [status.st_size for status in cache.entries().values()]
    rows = [
        ("Folder", f"{cache.folder()} (NEXTCARD_CACHE)"),
        ("Entries", f"{len(sizes):,}"),
        ("Size", size_text(sum(sizes))),
        ("Limit", f"{size_text(limit)} (NEXTCARD_CACHE_LIMIT)"),
    ]
    output.show_tables([Table(rows=rows)])
