"""`play`: any game in the terminal, and at the end what each choice cost."""

import random
from dataclasses import dataclass

from rich.console import Console
from rich.text import Text

from nextcard import views
from nextcard.output import plain
from nextcard.progress import Meter
from solver import Decision, Draw, End, Game, HistoryError, Number, Policy, TooLargeError
from solver.base.settings import Options
from solver.model.game import title_of
from solver.model.positions import settled, start_of
from solver.model.result import Displayed, Table, listed
from solver.model.steps import State
from solver.questions.advice import read

MOST_DRAWS = 100_000  # in a row, with no choice between


@dataclass(frozen=True)
class Review(Displayed):
    choices: list[tuple[str, dict[str, Number], tuple[str, ...]]]  # the move made, each value, and the best

    def tables(self) -> list[Table]:
        rows, total = [], Number.exact(0)
        for number, (move, values, best) in enumerate(self.choices, 1):
            cost = values[best[0]] - values[move]
            rows.append((str(number), move, values[move].digits(4), listed(best), cost.digits(3)))
            total += cost
        verdict = f"Your choices cost {total.digits(3)} in all." if total else "No choice cost anything."
        return [Table("What each choice cost", ("Choice", "You", "Value", "Best", "Cost"), rows, [verdict])]


def play(game: Game, seed: int | None, hints: bool, options: Options) -> list[Review]:
    seed = random.randrange(10**6) if seed is None else seed
    screen, deck, policy = Console(highlight=False), random.Random(seed), Policy(game, **options)
    at, turned, made, draws = start_of(game), list[str](), list[tuple[State, str]](), 0
    screen.print(Text(plain(f"{title_of(game)}, seed {seed}. Type quit to stop."), "bold"))
    while True:
        at, step, _ = settled(game, at)
        if isinstance(step, End):
            break
        if isinstance(step, Draw):
            (card,) = deck.choices(list(step.cards), [weight for weight, _ in step.cards.values()])
            at, draws = step.cards[card][1], draws + 1
            turned.append(card)
            if draws > MOST_DRAWS:
                raise TooLargeError(
                    f"{title_of(game)} made {MOST_DRAWS:,} draws with no choice; it may never end"
                )
            continue
        screen.print("", views.view(game, at, turned), sep="\n")
        if hints:
            best = policy.best(at)
            _clear(options)
            screen.print(
                Text(plain(f"Hint: {listed(best)}, worth {policy.values(at)[best[0]].digits(4)}"), "cyan")
            )
        if (move := _ask(screen, game, at, step)) is None:
            screen.print("Stopped.")
            return []
        made.append((at, move))
        at, draws = step.moves[move], 0
    screen.print("", views.cards(turned), Text(plain(views.ending(step)), "bold"), "", sep="\n")
    try:
        return (
            [Review([(move, policy.values(position), policy.best(position)) for position, move in made])]
            if made
            else []
        )
    except TooLargeError as error:
        screen.print(Text(plain(f"The choices cannot be priced: {error}")))
        return []


def _ask(screen: Console, game: Game, at: State, decision: Decision) -> str | None:
    """A legal move, or None to stop."""
    prompt = (
        " / ".join(decision.moves)
        if len(decision.moves) <= 6
        else f"Your move, such as {next(iter(decision.moves))}"
    )
    while True:
        try:
            word = input(plain(f"{prompt}? ")).strip()
        except EOFError:
            screen.print()
            return None
        if word.lower() in ("quit", "exit") and word not in decision.moves:
            return None
        try:
            if word:
                return read(game, at, word)
        except HistoryError as error:
            screen.print(Text(plain(f"{error}. Try again, or quit."), "yellow"))


def _clear(options: Options) -> None:
    if isinstance(meter := options.get("progress"), Meter):
        meter.clear()
