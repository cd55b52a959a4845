"""The general engine: exact backward induction, and the forward sweep, for any game.

V(end)      = its payoff
V(draw)     = Σ weight × V(next) / Σ weight
V(decision) = max V(next), or the strategy's weighted mean
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple, Protocol

from solver.base.number import Number
from solver.base.settings import Settings
from solver.engine import cycles
from solver.engine.costs import Costly, Costs
from solver.engine.face import Decisions, Engine, Outcomes, Starts, Visit
from solver.engine.graph import Graph, components
from solver.model.game import Game, minimises
from solver.model.positions import following, start_of
from solver.model.steps import End, State
from solver.model.strategy import Strategy


class Kernel(Protocol):
    """A faster way to value some of a game's states. The engine solves whatever leads to them."""

    def covers(self, state: State) -> bool: ...

    def values(self, states: Sequence[State]) -> list[Fraction]: ...


class Reached(NamedTuple):
    position: State
    reach: Fraction  # the expected number of visits
    end: End | None


class GeneralEngine(Engine):
    """Lists every position that follows from those that it is asked about."""

    def __init__(
        self, game: Game, strategy: Strategy, settings: Settings, kernel: Kernel | None = None
    ) -> None:
        super().__init__(game, strategy, settings)
        self.kernel = kernel
        self._sign = -1 if minimises(game) else 1  # values are kept as if to be made greatest
        self.graph = Graph(game, strategy, settings, kernel.covers if kernel else None)
        self.nodes = self.graph.nodes
        self._value: dict[int, Fraction] = {}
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
        roots, nodes, value = self.add(states), self.nodes, self._value
        order = self._order[self._solved :]
        leaves = [number for number, *_ in order if not (nodes[number].children or nodes[number].end)]
        if self.kernel and leaves:
            found = self.kernel.values([nodes[n].state for n in leaves])
            value.update(zip(leaves, (self._sign * each for each in found), strict=True))
        for done, component in enumerate(order, 1):
            node = nodes[number := component[0]]
            if cycles.is_cycle(nodes, component):
                self._looping.update(cycles.solve(self.graph, component, value))
            elif node.end:
                value[number] = Fraction(self._sign * node.end.payoff)
            elif node.gain:
                value[number] = self._sign * node.gain + value[node.children[0]]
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
        return [self._sign * self._value[number] for number in self.solve(states)]

    def is_best(self, number: int, child: int) -> bool:
        return self._value[child] == self._value[number] and child not in self._looping.get(number, ())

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
            for number, onward in steps.items():
                for child, chance in onward:
                    if child not in inside:
                        visits[child] += visits[number] * chance
        return {number: count for number, count in visits.items() if count}

    def _reach(self, starts: Starts | None) -> dict[int, Fraction]:
        if starts is None:
            return self.reach({self.start(): Fraction(1)})
        needs_values = self.strategy.optimal or not self.kernel
        arrivals = defaultdict[int, Fraction](Fraction)
        for number, chance in zip(
            (self.solve if needs_values else self.add)(starts), starts.values(), strict=True
        ):
            arrivals[number] += chance
        return self.reach(arrivals)

    def visits(self, starts: Starts | None = None) -> list[Reached]:
        """Every listed position that play reaches, by default from the start."""
        return [
            Reached(self.nodes[n].state, count, self.nodes[n].end) for n, count in self._reach(starts).items()
        ]

    def leaves(self, starts: Starts | None = None) -> dict[State, Fraction]:
        """The visits that end at positions which the kernel covers."""
        visits = ((self.nodes[number], count) for number, count in self._reach(starts).items())
        return {node.state: count for node, count in visits if not (node.children or node.end)}

    def choices(self) -> list[State]:
        """Every listed position that calls for a decision, whether or not play reaches it."""
        return [node.state for node in self.nodes if node.decision]

    def trail(self, position: State) -> list[State]:
        """The positions by which a listed one was first reached, ending with it."""
        (number,) = self.add([position])
        positions = []
        while number >= 0:
            positions.append(self.nodes[number].state)
            number = self.nodes[number].parent
        return positions[::-1]

    @property
    def method(self) -> str:
        return "general engine"

    @property
    def states(self) -> int:
        return len(self.nodes)

    @property
    def is_chance(self) -> bool:
        if any(node.gain for node in self.nodes):
            return False
        return all(node.end.payoff in (0, 1) for node in self.nodes if node.end)

    def best(self, position: State) -> tuple[str, ...]:
        if self.kernel:  # its games have no loops to avoid
            return super().best(position)
        moves = self._decision(position).moves
        own, *children = self.solve([position, *moves.values()])
        return tuple(move for move, child in zip(moves, children, strict=True) if self.is_best(own, child))

    def outcomes(self, starts: Starts | None = None) -> Outcomes:
        endings = defaultdict[tuple[str, Fraction | None], Fraction](Fraction)
        mean = mean_square = draws = decisions = Fraction()
        reach = self._reach(starts)
        for number, visits in reach.items():
            node = self.nodes[number]
            if node.end:
                endings[node.end.how, Fraction(node.end.payoff)] += visits
                mean += visits * node.end.payoff
                mean_square += visits * node.end.payoff**2
            elif node.decision:
                decisions += visits
            elif node.gain is None:
                draws += visits
            else:
                mean += visits * node.gain
                mean_square += visits * node.gain * (2 * self._sign * self._value[number] - node.gain)
        if any(self.nodes[number].gain for number in reach):
            endings = self._endings(starts or {start_of(self.game): Fraction(1)}, reach)
        return Outcomes(dict(endings), mean, mean_square, draws, decisions)

    def _endings(self, starts: Starts, reach: dict[int, Fraction]) -> Any:
        """Carry forward the chance of each sum of gains."""
        sums = defaultdict[int, Any](lambda: defaultdict(Fraction))
        endings = defaultdict[tuple[str, Fraction | None], Fraction](Fraction)
        for number, chance in zip(self.add(starts), starts.values(), strict=True):
            sums[number][Fraction()] += chance
        for whole in reversed(self._order):
            component = [number for number in whole if number in reach]
            steps = {number: [(child, p) for _, child, p in self.chances(number)] for number in component}
            if component and cycles.is_cycle(self.nodes, whole):
                queue = [(n, total) for n in component for total in sums[n]]
                seen, most = set(queue), len(queue) * len(component)
                for n, total in queue:
                    onward = {
                        (c, total + (self.nodes[n].gain or 0)) for c, _ in steps[n] if c in steps
                    } - seen
                    seen |= onward
                    queue += onward
                    if len(queue) > most:
                        for number, visits in reach.items():
                            if end := self.nodes[number].end:
                                endings[end.how, None] += visits
                        return {key: chance for key, chance in endings.items() if key[1] is None}
                pairs: Any = {
                    (n, total): [((c, total + (self.nodes[n].gain or 0)), p) for c, p in steps[n]]
                    for n, total in queue
                }
                for (n, total), visits in cycles.visits(pairs, {k: sums[k[0]][k[1]] for k in pairs}).items():  # type: ignore[misc]
                    sums[n][total] = visits
            for number in component:
                node = self.nodes[number]
                for total, visits in sums.pop(number).items():
                    if node.end:
                        endings[node.end.how, total + node.end.payoff] += visits
                    for child, chance in steps[number]:
                        if child not in steps:
                            sums[child][total + (node.gain or 0)] += visits * chance
        return endings

    def decisions(self, top: int) -> Decisions:
        reach = {n: count for n, count in self._reach(None).items() if self.nodes[n].decision}
        commonest = sorted(reach, key=lambda n: (-reach[n], n))[:top]
        count = sum(node.decision for node in self.nodes)
        return Decisions(count, [Visit(self.nodes[n].state, reach[n]) for n in commonest])

    def costs(self, best: Engine, top: int) -> Costs:
        """Those inside a kernel are left out."""
        nodes, costs = self.nodes, Costs()
        reach = {n: visits for n, visits in self._reach(None).items() if nodes[n].decision}
        moves = {number: following(self.game, nodes[number].state) for number in reach}
        values = iter(best.values(after for choices in moves.values() for after in choices.values()))
        for number, choices in moves.items():
            q = {move: self._sign * next(values) for move in choices}
            loss = max(q.values()) - sum(chance * q[move] for move, _, chance in nodes[number].chances())
            costs.decisions += 0 if nodes[number].end else reach[number]  # giving up is no move
            if loss:
                cost = Number.exact(reach[number] * loss)
                costs.costly_decisions += reach[number]
                costs.charge(self.graph.cards_turned(number), cost)
                costs.costliest.append(Costly(nodes[number].state, Number.exact(reach[number]), cost))
        return costs


def _mean(weights: Sequence[int | Fraction], values: list[Fraction]) -> Fraction:
    scale = lcm(*(value.denominator for value in values))  # one gcd, not one a term
    total = sum(w * v.numerator * (scale // v.denominator) for w, v in zip(weights, values, strict=True))
    return Fraction(total, scale * sum(weights))
