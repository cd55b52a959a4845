"""The states that a game can reach, as an explicit graph."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from solver.base.errors import TooLargeError
from solver.base.settings import Settings, resident_memory, size_text
from solver.model.game import Game, title_of, unhashable
from solver.model.positions import describe, step_of
from solver.model.steps import Decision, Draw, End, Gain, State
from solver.model.strategy import GAVE_UP, Strategy


@dataclass(slots=True)
class Node:
    """The first real state met of those that the strategy treats alike, and what can follow it."""

    state: State
    parent: int  # the node that it was first reached from, or -1
    label: str  # the move or card that led here from the parent
    decision: bool = False
    end: End | None = None
    gain: int | Fraction | None = None
    labels: tuple[str, ...] = ()
    children: tuple[int, ...] = ()
    weights: tuple[int | Fraction, ...] = ()  # empty where the best move is still to be chosen

    def chances(self) -> Iterator[tuple[str, int, Fraction]]:
        total = sum(self.weights)
        for label, child, weight in zip(self.labels, self.children, self.weights, strict=True):
            yield label, child, Fraction(weight, total)


@dataclass
class Graph:
    """Grows breadth first from the states given to `add`. A `leaf` is left for a kernel to value."""

    game: Game
    strategy: Strategy
    settings: Settings
    leaf: Callable[[State], bool] | None = None
    nodes: list[Node] = field(default_factory=list)
    index: dict[Hashable, int] = field(default_factory=dict)

    def add(self, states: Iterable[State]) -> list[int]:
        known = done = len(self.nodes)
        try:
            roots = [self._find(state, -1, "") for state in states]
            while done < len(self.nodes):
                self._expand(done)
                done += 1
                if done % 4096 == 0:
                    self.watch("Listing states", done)
        except BaseException:  # leave no half-built node for a later question to trust
            del self.nodes[known:]
            self.index = {key: number for key, number in self.index.items() if number < known}
            raise
        return roots

    def history(self, number: int) -> list[str]:
        """The moves and cards that lead to a node's own state."""
        labels = []
        while (node := self.nodes[number]).parent >= 0:
            labels.append(node.label)
            number = node.parent
        return [label for label in reversed(labels) if label]

    def cards_turned(self, number: int) -> int:
        """The draws in a node's history."""
        turned = 0
        while (number := self.nodes[number].parent) >= 0:
            turned += not self.nodes[number].decision and self.nodes[number].gain is None
        return turned

    def _find(self, state: State, parent: int, label: str) -> int:
        key = self.strategy.key(self.game, state)
        try:
            number = self.index.setdefault(key, len(self.nodes))
        except TypeError:
            raise unhashable(key) from None
        if number == len(self.nodes):
            if number >= self.settings.max_states:
                raise TooLargeError(
                    f"{title_of(self.game)} has more than {number:,} states, the limit of the general engine "
                    f"(--max-states); the last was {describe(self.game, state)[:120]}"
                )
            self.nodes.append(Node(state, parent, label))
        return number

    def _expand(self, number: int) -> None:
        node = self.nodes[number]
        if self.leaf and self.leaf(node.state):
            return
        following: Iterable[State]
        match step := step_of(self.game, node.state):
            case End():
                node.end = step
                return
            case Gain(amount, then):
                node.gain, node.labels, node.weights, following = amount, ("",), (1,), [then]
            case Draw(cards):
                node.labels = tuple(cards)
                node.weights, following = zip(*cards.values(), strict=True)
            case Decision(moves) if self.strategy.optimal:
                node.decision, node.labels, following = True, tuple(moves), moves.values()
            case Decision(moves):
                lottery = self.strategy.lottery(self.game, node.state, step)
                node.decision, node.end = True, None if lottery else GAVE_UP
                node.labels, node.weights = tuple(lottery), tuple(lottery.values())
                following = [moves[move] for move in lottery]
        pairs = zip(following, node.labels, strict=True)
        node.children = tuple([self._find(state, number, label) for state, label in pairs])

    def watch(self, task: str, done: int, total: int = 0) -> None:
        """Report progress, and stop if the states or their fractions outgrow memory."""
        self.settings.report(task, done, total)
        if (used := resident_memory()) > (limit := self.settings.memory):
            raise TooLargeError(
                f"{title_of(self.game)} has used {size_text(used)} for {len(self.nodes):,} states, and the "
                f"limit is {size_text(limit)} (--max-memory)"
            )


def components(nodes: list[Node], first: int) -> Iterator[list[int]]:
    """Strongly connected components of `nodes[first:]`, each after all that it leads to (Tarjan).

    The stack is explicit, so no game is too deep.
    """
    finished = len(nodes) + 1
    low = [finished] * first + [0] * (len(nodes) - first)  # 0 is unvisited; else a depth in `open_nodes`
    open_nodes: list[int] = []
    for root in range(first, len(nodes)):
        path = [] if low[root] else [(root, 0, iter(nodes[root].children))]
        while path:
            number, depth, children = path[-1]
            if not depth:
                open_nodes.append(number)
                low[number] = depth = len(open_nodes)
                path[-1] = number, depth, children
            for child in children:
                if not low[child]:
                    path.append((child, 0, iter(nodes[child].children)))
                    break
                low[number] = min(low[number], low[child])
            else:
                path.pop()
                if low[number] < depth:
                    low[path[-1][0]] = min(low[path[-1][0]], low[number])
                    continue
                component = open_nodes[depth - 1 :]
                del open_nodes[depth - 1 :]
                for member in component:
                    low[member] = finished
                yield component
