"""What a strategy's decisions cost. Its gap to optimal is Σ reach × (V* − the mean Q* of its moves)."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from solver.base.number import Number
from solver.engine.general import Engine
from solver.model.game import Decision, State, step_of

if TYPE_CHECKING:
    from solver.questions.policy import Policy

ZERO = Number.exact(0)


class Costly(NamedTuple):
    position: State
    reach: Number
    cost: Number


@dataclass
class Costs:
    """Filled in as a forward sweep goes."""

    decisions: Number = ZERO  # expected in a game
    costly_decisions: Number = ZERO  # of those, the ones that cost something
    by_turned: dict[int, Number] = field(default_factory=dict)
    costliest: list[Costly] = field(default_factory=list)  # the top ones and maybe more, in no order

    def charge(self, turned: int, cost: Number) -> None:
        self.by_turned[turned] = self.by_turned.get(turned, ZERO) + cost

    def contenders(self, costs: Any, top: int, unit: float = 1) -> Any:
        """The places in a flat array of costs, each worth `unit`, that may yet be among the `top`."""
        known = sorted((float(each.cost) for each in self.costliest), reverse=True)
        floor = known[top - 1] / unit if 0 < top <= len(known) else 0
        (places,) = (costs > floor).nonzero()
        return places[(-costs[places]).argpartition(top)[:top]] if len(places) > top else places


def by_engine(engine: Engine, policy: "Policy") -> Costs:
    """The exact costs of the decisions that an engine lists. Those inside its kernel are left out."""
    game, nodes, costs = engine.game, engine.nodes, Costs()
    reach = {
        n: visits for n, visits in engine.reach({engine.start(): Fraction(1)}).items() if nodes[n].decision
    }
    steps = {number: step_of(game, nodes[number].state) for number in reach}
    moves = {number: step.moves for number, step in steps.items() if isinstance(step, Decision)}
    best = iter(policy.engine.values(after for choices in moves.values() for after in choices.values()))
    for number, choices in moves.items():
        q = {move: next(best) for move in choices}
        loss = max(q.values()) - sum(chance * q[move] for move, _, chance in nodes[number].chances())
        costs.decisions += 0 if nodes[number].end else reach[number]  # giving up is no move
        if loss:
            cost = Number.exact(reach[number] * loss)
            costs.costly_decisions += reach[number]
            costs.charge(engine.graph.cards_turned(number), cost)
            costs.costliest.append(Costly(nodes[number].state, Number.exact(reach[number]), cost))
    return costs
