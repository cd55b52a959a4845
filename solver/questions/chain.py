"""The Markov chain of a game under a strategy, and files that hand it, or the decision process, to others."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Unpack

from solver.base.errors import FileError
from solver.base.files import PathLike, atomic
from solver.base.number import Number, fraction_text
from solver.base.settings import Options, Settings
from solver.engine.route import listed_engine
from solver.model.game import Game
from solver.model.positions import describe
from solver.model.result import Result, Table, percent
from solver.model.strategy import StrategyLike, strategy_for

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Action = tuple[str, dict[int, Fraction]]  # its name, and the chance of each next state


@dataclass(frozen=True)
class Chain(Result):
    """State 0 is the start. Every decision and every draw is a step, and an end leads to itself."""

    strategy: str
    states: tuple[str, ...] = field(repr=False)  # each in words
    matrix: "csr_array" = field(repr=False, compare=False, metadata={"json": False})  # [from, to], in floats
    payoffs: Mapping[int, Fraction] = field(repr=False)  # by end state
    absorption: Mapping[int, Number] = field(repr=False)  # the chance to finish in each end state
    expected_steps: Number

    def tables(self) -> list[Table]:
        likeliest = sorted(self.absorption.items(), key=lambda end: end[1], reverse=True)[:12]
        rows = [(self.states[n], fraction_text(self.payoffs[n]), percent(p)) for n, p in likeliest]
        size = f"{len(self.states):,} states, {self.matrix.nnz:,} transitions"
        return [
            Table(
                self.title(),
                ("Likeliest ends", "Payoff", "Chance"),
                rows,
                [f"{size}, and {self.expected_steps.digits(6)} steps on average."],
            )
        ]


@dataclass(frozen=True)
class Export(Result):
    strategy: str | None  # None for the decision process
    output: str
    states: int
    choices: int

    def tables(self) -> list[Table]:
        what = f"the chain of strategy {self.strategy}" if self.strategy else "the decision process"
        return [
            Table(notes=[f"Wrote {what} to {self.output}: {self.states:,} states, {self.choices:,} choices."])
        ]


class _Model:
    """The states that play can reach, numbered from the start, with their actions."""

    def __init__(self, game: Game, strategy: StrategyLike | None, settings: Settings) -> None:
        self.engine = listed_engine(game, strategy_for(game, strategy or "optimal"), settings)
        self.decides = strategy is None
        self.visits = {} if self.decides else self.engine.reach({0: Fraction(1)})
        self.numbers = range(len(self.engine.nodes)) if self.decides else sorted(self.visits)
        self.place = {number: state for state, number in enumerate(self.numbers)}
        self.nodes = [self.engine.nodes[number] for number in self.numbers]
        self.payoffs = {state: Fraction(node.end.payoff) for state, node in enumerate(self.nodes) if node.end}

    def actions(self, state: int) -> list[Action]:
        node = self.nodes[state]
        if node.end:
            return [("end", {state: Fraction(1)})]
        if node.decision and self.decides:
            return [
                (move, {self.place[to]: Fraction(1)})
                for move, to in zip(node.labels, node.children, strict=True)
            ]
        row: dict[int, Fraction] = {}
        for _, child, chance in self.engine.chances(self.numbers[state]):
            row[self.place[child]] = row.get(self.place[child], 0) + chance
        return [("play" if node.decision else "draw", row)]

    def labels(self) -> Iterator[str]:
        for node in self.nodes:
            if node.end and node.end.how:
                yield f"end ({node.end.how}): {describe(self.engine.game, node.state)}"
            else:
                kind = (
                    "end"
                    if node.end
                    else "decision"
                    if node.decision
                    else f"draw after {node.label}"
                    if node.label
                    else "draw"
                )
                yield f"{kind}: {describe(self.engine.game, node.state)}"

    def matrix(self, actions: list[list[Action]]) -> "csr_array":
        from scipy.sparse import csr_array

        rows = [row for each in actions for _, row in each]
        cells = [(float(chance), i, state) for i, row in enumerate(rows) for state, chance in row.items()]
        chances, *indices = zip(*cells, strict=True)
        return csr_array((chances, tuple(indices)), shape=(len(rows), len(self.nodes)))


def chain(game: Game, strategy: StrategyLike = "optimal", **options: Unpack[Options]) -> Chain:
    """The labelled states and sparse transition matrix, with exact absorption chances and expected steps."""
    model = _Model(game, strategy, Settings(**options))
    absorption = {state: Number.exact(model.visits[model.numbers[state]]) for state in model.payoffs}
    steps = Number.exact(sum(model.visits.values(), Fraction(-1)))
    matrix = model.matrix(list(map(model.actions, range(len(model.nodes)))))
    return Chain(
        game, model.engine.strategy.name, tuple(model.labels()), matrix, model.payoffs, absorption, steps
    )


def export(
    game: Game, output: PathLike, *, strategy: StrategyLike | None = None, **options: Unpack[Options]
) -> Export:
    """Write the decision process, or a strategy's chain, as Storm's `.drn` or as `.npz` (docs/games.md)."""
    suffix = Path(output).suffix.lower()
    if suffix not in (".drn", ".npz"):
        raise FileError(f"--output must end in .drn or .npz, not {str(output)!r}")
    with atomic(output, binary=suffix == ".npz") as file:
        model = _Model(game, strategy, Settings(**options))
        actions = list(map(model.actions, range(len(model.nodes))))
        (_write_npz if suffix == ".npz" else _write_drn)(file, model, actions)
    name = None if model.decides else model.engine.strategy.name
    return Export(game, name, str(output), len(actions), sum(map(len, actions)))


def _write_npz(file: IO[bytes], model: _Model, actions: list[list[Action]]) -> None:
    """What `scipy.sparse.load_npz` reads, and more arrays beside it."""
    import numpy as np

    matrix, payoffs = model.matrix(actions), np.full(len(actions), np.nan)
    payoffs[list(model.payoffs)] = list(map(float, model.payoffs.values()))
    arrays: dict[str, Any] = {
        **{name: getattr(matrix, name) for name in ("data", "indices", "indptr", "shape")},
        "format": b"csr",
        "_is_array": True,
        "states": list(model.labels()),
        "payoffs": payoffs,
        "row_state": [state for state, each in enumerate(actions) for _ in each],
        "row_action": [name for each in actions for name, _ in each],
    }
    np.savez_compressed(file, **arrays)


def _write_drn(file: IO[str], model: _Model, actions: list[list[Action]]) -> None:
    """Payoffs other than 0 and 1 are rewards, earned on a last step to one further state."""
    pays, done = not set(model.payoffs.values()) <= {0, 1}, len(actions)
    header = (
        f"@type: {'MDP' if model.decides else 'DTMC'}\n@parameters\n\n@reward_models\n{'payoff' * pays}\n"
    )
    file.write(f"{header}@nr_states\n{done + pays}\n@nr_choices\n{sum(map(len, actions)) + pays}\n@model\n")
    for state, each in enumerate([*actions, [("end", {done: Fraction(1)})]] if pays else actions):
        payoff = model.payoffs.get(state)
        last = state == done if pays else payoff is not None
        labels = ["init"] * (state == 0) + ["done"] * last + ["win"] * (payoff == 1 and not pays)
        file.write(
            " ".join([f"state {state}", *[f"[{fraction_text(payoff or Fraction())}]"] * pays, *labels]) + "\n"
        )
        for name, row in [("end", {done: Fraction(1)})] if pays and payoff is not None else each:
            file.write(f"\taction {re.sub(r'[^A-Za-z0-9_-]', '_', name) or '_'}\n")
            file.writelines(f"\t\t{to} : {fraction_text(chance)}\n" for to, chance in sorted(row.items()))
