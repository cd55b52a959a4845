"""The general engine on a reduced game, with what `SweptEngine` has beyond the face."""

from solver.engine.deck.table import CHOICE
from solver.engine.deck.twin import Pair, Reduced
from solver.engine.general import GeneralEngine
from solver.model.positions import played

LOOPING = 1e-12  # the loss that stands for a tied move which could go round for ever


class ListedEngine(GeneralEngine):
    game: Reduced
    _came_from: dict[Pair, Pair | None] | None = None

    def trail(self, position: Pair) -> list[Pair]:
        """Pairs by which play comes from the start to this one, whatever was listed first."""
        came_from = self._came_from = self._came_from or self._search()
        pairs = [position]
        while (before := came_from[pairs[-1]]) is not None:
            pairs.append(before)
        return pairs[::-1]

    def losses(self) -> dict[int, list[float]]:
        """For each move of each choice that play reaches, Σ reach × what it loses."""
        sign = -1 if self.game.minimise else 1
        losses: dict[int, list[float]] = {}
        for pair, reach, _ in self.visits():
            if self.game.nodes[pair[0]].step == CHOICE:
                (own,), moves = self.values([pair]), self.move_values(pair)
                best = self.best(pair) if self.strategy.optimal else tuple(moves)
                sums = losses.setdefault(pair[0], [0.0] * len(moves))
                for slot, (move, value) in enumerate(moves.items()):
                    loss = sign * float(own - value)
                    sums[slot] += float(reach) * (loss if loss or move in best else LOOPING)
        return losses

    def _search(self) -> dict[Pair, Pair | None]:
        pairs = [self.game.start()]
        came_from: dict[Pair, Pair | None] = {pairs[0]: None}
        for pair in pairs:
            for after in played(self.game, pair, self.plays):
                if after not in came_from:
                    came_from[after] = pair
                    pairs.append(after)
        return came_from

    def _cards_turned(self) -> list[int]:
        """The cards gone from the deck, as in the sweep: a die is no card."""
        cards = sum(self.game.copies)
        return [cards - sum(self.graph.position(node)[1]) for node in range(len(self.graph))]
