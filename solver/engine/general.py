"""The general engine: exact backward induction, and the forward sweep, for any game.

V(end)      = its payoff
V(draw)     = Σ weight × V(next) / Σ weight
V(decision) = max V(next), or the strategy's weighted mean
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import Protocol

from solver.base.settings import Settings
from solver.engine import cycles
from solver.engine.graph import Graph, components
from solver.model.game import Game, State, start_of
from solver.model.strategy import Strategy


class Kernel(Protocol):
    """A faster way to value some of a game's states. The engine solves whatever leads to them."""

    def covers(self, state: State) -> bool: ...

    def values(self, states: Sequence[State]) -> list[Fraction]: ...


class Engine:
    """Solves the states that it is asked about, and remembers them."""

    def __init__(
        self, game: Game, strategy: Strategy, settings: Settings, kernel: Kernel | None = None
    ) -> None:
        self.game, self.strategy, self.settings, self.kernel = game, strategy, settings, kernel
        self.graph = Graph(game, strategy, settings, kernel.covers if kernel else None)
        self.nodes = self.graph.nodes
        self.value: dict[int, Fraction] = {}
        self._order: list[list[int]] = []  # components, each after all that it leads to
        self._listed = self._solved = 0  # nodes, and components
        self._looping: dict[int, set[int]] = {}  # tied children that could keep a game going for ever

    def add(self, states: Iterable[State]) -> list[int]:
        """List some states and all that follows them. Returns their nodes."""
        roots = self.graph.add(states)
        self._order += list(components(self.nodes, self._listed))
        self._listed = len(self.nodes)
        return roots

    def solve(self, states: Iterable[State]) -> list[int]:
        """List and value them."""
        roots, nodes, value = self.add(states), self.nodes, self.value
        order = self._order[self._solved :]
        leaves = [number for number, *_ in order if not (nodes[number].children or nodes[number].end)]
        if self.kernel and leaves:
            value.update(zip(leaves, self.kernel.values([nodes[n].state for n in leaves]), strict=True))
        for done, component in enumerate(order, 1):
            node = nodes[number := component[0]]
            if cycles.is_cycle(nodes, component):
                self._looping.update(cycles.solve(self.graph, component, value))
            elif node.end:
                value[number] = Fraction(node.end.payoff)
            elif node.weights:
                value[number] = _mean(node.weights, [value[child] for child in node.children])
            elif node.children:
                value[number] = max(value[child] for child in node.children)
            if done % 4096 == 0:
                self.graph.watch("Solving states", done, len(order))
        self._solved = len(self._order)
        return roots

    def start(self) -> int:
        """The start's node, ready for `reach`. A fixed strategy's opening needs no values for that."""
        needs_values = self.strategy.optimal or not self.kernel  # solving also finds games that never end
        return (self.solve if needs_values else self.add)([start_of(self.game)])[0]

    def values(self, states: Iterable[State]) -> list[Fraction]:
        return [self.value[number] for number in self.solve(states)]

    def is_best(self, number: int, child: int) -> bool:
        return self.value[child] == self.value[number] and child not in self._looping.get(number, ())

    def chances(self, number: int) -> Iterator[tuple[str, int, Fraction]]:
        """What follows a node in play. Optimal play picks evenly among the moves that tie."""
        node = self.nodes[number]
        if node.weights:
            return node.chances()
        best = [
            pair for pair in zip(node.labels, node.children, strict=True) if self.is_best(number, pair[1])
        ]
        return ((label, child, Fraction(1, len(best))) for label, child in best)

    def reach(self, start: Mapping[int, Fraction]) -> dict[int, Fraction]:
        """The expected number of visits to each node from `start`."""
        visits = defaultdict(Fraction, start)
        for component in reversed(self._order):
            if not any(number in visits for number in component):
                continue
            steps = {number: [(child, p) for _, child, p in self.chances(number)] for number in component}
            inside = set(component)
            if cycles.is_cycle(self.nodes, component):
                visits.update(cycles.visits(steps, {number: visits[number] for number in component}))
            for number, following in steps.items():
                for child, chance in following:
                    if child not in inside:
                        visits[child] += visits[number] * chance
        return {number: count for number, count in visits.items() if count}

    def leaves(self, visits: Mapping[int, Fraction]) -> dict[State, Fraction]:
        """The visits that end at states which the kernel covers."""
        nodes = self.nodes
        return {
            nodes[n].state: count for n, count in visits.items() if not (nodes[n].children or nodes[n].end)
        }


def _mean(weights: Sequence[int | Fraction], values: list[Fraction]) -> Fraction:
    scale = lcm(*(value.denominator for value in values))  # one gcd, not one a term
    total = sum(w * v.numerator * (scale // v.denominator) for w, v in zip(weights, values, strict=True))
    return Fraction(total, scale * sum(weights))
