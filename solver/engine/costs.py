"""What a strategy's decisions cost. Its gap to optimal is Σ reach × (V* − the mean Q* of its moves)."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from solver.base.number import Number
from solver.model.steps import State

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
