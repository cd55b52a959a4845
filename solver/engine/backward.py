"""The backward sweep: the value of every node, which is what is still to be gained there.

V(end)      = its payoff
V(gain)     = its amount + V(next)
V(draw)     = Σ weight × V(next) / Σ weight
V(decision) = the best V(next), or the strategy's weighted mean
"""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Protocol

from gmpy2 import mpq

from solver.engine import cycles
from solver.engine.graph import WATCH_EVERY, Graph
from solver.engine.order import Order
from solver.engine.rationals import ZERO, Rational
from solver.engine.shapes import LEAF
from solver.model.game import minimises
from solver.model.steps import State


class Kernel(Protocol):
    """A faster way to value some of a game's states. The engine solves whatever leads to them."""

    def covers(self, state: State) -> bool: ...

    def values(self, states: Sequence[State]) -> list[Fraction]: ...


class Backward:
    def __init__(self, graph: Graph, kernel: Kernel | None) -> None:
        self.graph, self.kernel, self.order = graph, kernel, Order(graph)
        self.values: list[Rational] = []
        self.looping: dict[int, set[int]] = {}  # tied children that could keep a game going for ever
        self._solved = 0  # of the order

    def extend(self) -> None:
        """Value the graph's new nodes."""
        self.order.extend()
        if self._solved == len(self.order.nodes):
            return
        graph, values, nodes = self.graph, self.values, self.order.nodes[self._solved :]
        values += [None] * (len(graph) - len(values))
        if self.kernel and (leaves := sorted(node for node in nodes if graph.shapes[node] is LEAF)):
            found = self.kernel.values([graph.position(node) for node in leaves])
            for node, value in zip(leaves, found, strict=True):
                values[node] = mpq(value)
        for done in range(0, len(nodes), WATCH_EVERY):
            if done:
                graph.watch("Solving states", done, len(nodes))
            self._sweep(nodes[done : done + WATCH_EVERY])
        self._solved = len(self.order.nodes)

    def _sweep(self, nodes: Sequence[int]) -> None:
        graph, values, in_cycle = self.graph, self.values, self.order.cycles
        shapes, offsets, edges = graph.shapes, graph.offsets, graph.edges
        best, value_of = min if minimises(graph.game) else max, values.__getitem__
        for node in nodes:
            shape, offset = shapes[node], offsets[node]
            count = len(shape.names)
            if node in in_cycle:
                self.looping |= cycles.solve(graph, in_cycle[node], values)
            elif count == 0:
                if shape is not LEAF:
                    values[node] = shape.amount
            elif count == 1:
                after = values[edges[offset]]
                values[node] = after + shape.amount if shape.amount else after
            elif not shape.weights:
                values[node] = best(map(value_of, edges[offset : offset + count]))
            elif shape.total == count:
                values[node] = sum(map(value_of, edges[offset : offset + count]), ZERO) / count
            else:
                total = ZERO
                for weight in shape.weights:
                    if value := values[edges[offset]]:  # many are losses
                        total += value * weight
                    offset += 1
                values[node] = total / shape.total

    def is_best(self, node: int, child: int) -> bool:
        """`child` may be another copy of a step in place than the one that `node` leads to."""
        if self.values[child] != self.values[node]:
            return False
        barred = self.looping.get(node)
        return not barred or self._outline(child) not in map(self._outline, barred)

    def played(self, node: int) -> list[tuple[str, int, Rational]]:
        """The name, child and chance of each branch in play. Optimal play picks evenly among ties."""
        shape, children = self.graph.shapes[node], self.graph.children(node)
        if shape.weights:
            chances = [mpq(weight, shape.total) for weight in shape.weights]
            return list(zip(shape.names, children, chances, strict=True))
        best = [pair for pair in zip(shape.names, children, strict=True) if self.is_best(node, pair[1])]
        return [(name, child, mpq(1, len(best))) for name, child in best]

    def _outline(self, node: int) -> Hashable:
        """A state's node; or for a step in place, its kind and the outlines of what may follow."""
        if not self.graph.is_in_place(node):
            return node
        return self.graph.shapes[node].kind, frozenset(map(self._outline, self.graph.children(node)))
