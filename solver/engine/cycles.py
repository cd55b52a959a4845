"""States that can recur, solved exactly by policy iteration.

Iteration starts from a policy that surely leaves the component, and changes a move only for a strictly
better one. Such a change cannot close a loop, so every policy on the way leaves too, and its linear
system has one solution. The value is thus the best among the ways to play that end the game.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction

from solver.base.errors import GameError
from solver.engine.graph import Graph, Node
from solver.model.game import minimises, name_of
from solver.model.positions import describe

Steps = Mapping[int, Sequence[tuple[int, Fraction]]]  # node -> (child, chance)


def is_cycle(nodes: list[Node], component: list[int]) -> bool:
    return len(component) > 1 or component[0] in nodes[component[0]].children


def solve(graph: Graph, component: list[int], value: dict[int, Fraction]) -> dict[int, set[int]]:
    """Fill in the component's values. Returns the tied children that must not count as best."""
    nodes = {number: graph.nodes[number] for number in component}
    distance = _distances({number: node.children for number, node in nodes.items()})
    if not distance:
        where = describe(graph.game, nodes[min(component)].state)
        played = "" if graph.strategy.optimal else f" under strategy {graph.strategy.name}"
        raise GameError(f"{name_of(graph.game)} never ends{played} once it reaches {where}")
    steps = {number: [(c, p) for _, c, p in node.chances()] for number, node in nodes.items() if node.weights}
    choices = {number: node.children for number, node in nodes.items() if not node.weights}
    changes = {number: min(moves, key=lambda c: distance.get(c, 0)) for number, moves in choices.items()}
    sign = -1 if minimises(graph.game) else 1
    gains = {number: sign * (node.gain or 0) for number, node in nodes.items()}
    while True:
        graph.settings.report("Solving cycles", len(value), len(graph.nodes))
        steps |= {number: [(child, Fraction(1))] for number, child in changes.items()}
        if stuck := nodes.keys() - _distances({n: [c for c, _ in steps[n]] for n in nodes}).keys():
            where = describe(graph.game, nodes[min(stuck)].state)
            raise GameError(f"{name_of(graph.game)} can gain for ever, by a loop from {where}")
        inside = [(n, c, p) for n in nodes for c, p in steps[n] if c in nodes]
        leaving = {n: sum((p * value[c] for c, p in steps[n] if c not in nodes), Fraction()) for n in nodes}
        value.update(_fixed_point(inside, {n: leaving[n] + gains[n] for n in nodes}))
        if not (changes := _improvements(choices, steps, value)):
            return _looping(nodes, value)


def _improvements(
    choices: Mapping[int, Sequence[int]], steps: Steps, value: dict[int, Fraction]
) -> dict[int, int]:
    """Strictly better moves."""
    changes = {}
    for number, moves in choices.items():
        if value[best := max(moves, key=value.__getitem__)] > value[number]:
            changes[number] = best
    return changes


def visits(steps: Steps, arrivals: dict[int, Fraction]) -> dict[int, Fraction]:
    """The expected visits to each node of a component, given the arrivals from outside it."""
    return _fixed_point([(c, n, p) for n in steps for c, p in steps[n] if c in arrivals], arrivals)


def _looping(nodes: dict[int, Node], value: dict[int, Fraction]) -> dict[int, set[int]]:
    """Where tied moves could go round for ever, those among them that get no nearer to leaving."""
    tied = {
        n: [c for c in node.children if node.weights or value[c] == value[n]] for n, node in nodes.items()
    }
    trap = set(nodes)
    while free := {n for n in trap if not (all if nodes[n].weights else any)(c in trap for c in tied[n])}:
        trap -= free
    distance = _distances(tied)
    choosing = [number for number in trap if not nodes[number].weights]
    return {n: {c for c in tied[n] if c in trap and distance[c] >= distance[n]} for n in choosing}


def _distances(children: Mapping[int, Sequence[int]]) -> dict[int, int]:
    """The fewest steps in which each node can leave the component."""
    parents = defaultdict(list)
    for number, following in children.items():
        for child in following:
            parents[child if child in children else -1].append(number)
    distance, queue = {-1: 0}, [-1]
    for child in queue:
        for parent in parents[child]:
            if parent not in distance:
                distance[parent] = distance[child] + 1
                queue.append(parent)
    del distance[-1]
    return distance


def _fixed_point(terms: Iterable[tuple[int, int, Fraction]], b: dict[int, Fraction]) -> dict[int, Fraction]:
    """Solve x = A x + b, where `terms` are the (row, column, entry) of a sparse A."""
    from sympy import QQ
    from sympy.polys.matrices import DomainMatrix

    place, size = {number: i for i, number in enumerate(b)}, len(b)
    rows = {place[n]: defaultdict(Fraction, {place[n]: Fraction(1), size: b[n]}) for n in b}
    for row, column, entry in terms:
        rows[place[row]][place[column]] -= entry
    system = {i: {j: QQ(x.numerator, x.denominator) for j, x in row.items() if x} for i, row in rows.items()}
    reduced = DomainMatrix(system, (size, size + 1), QQ).rref(method="GJ")[0].to_dod()
    solution = {number: reduced[i].get(size, QQ(0)) for number, i in place.items()}
    return {number: Fraction(int(x.numerator), int(x.denominator)) for number, x in solution.items()}
