"""`formula`: a game's value as a function of its suits or its ranks (docs/formulas.md)."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Unpack

from solver.base.errors import NoFormulaError, RulesError, one_of, whole_number
from solver.base.number import Number
from solver.base.settings import Options, Settings
from solver.engine.route import route_for
from solver.model.derivation import Derivation, Expression, evaluate, symbol
from solver.model.game import Game, name_of, title_of
from solver.model.result import Result, Table
from solver.model.strategy import StrategyLike, strategy_for


@dataclass(frozen=True)
class Formula(Result):
    """The value in s suits or r ranks, proven wherever `variable` is at least `valid_from`."""

    game: Any  # with `ranks` and `suits`
    strategy: str
    variable: str
    text: str  # sympy reads it back
    latex: str
    valid_from: int
    validity: str
    limit: Number  # as the variable grows without end
    proof: str
    cases: tuple[Expression, ...] = field(metadata={"json": False})  # one, or for even and for odd

    @property
    def expression(self) -> Expression:
        """The formula in sympy."""
        return _joined(self.cases, self.variable)

    def at(self, size: int) -> Number:
        """The exact value with this many suits or ranks, and the other rules as they are."""
        if (size := whole_number(self.variable, size, 1)) < self.valid_from:
            raise RulesError(f"the formula holds for --{self.variable} {self.valid_from} or more, not {size}")
        sides = {"suits": self.game.suits, "ranks": self.game.ranks, self.variable: size}
        return Number.exact(evaluate(self.cases[size % len(self.cases)], **sides))

    def tables(self) -> list[Table]:
        letter, size = self.variable[0], getattr(self.game, self.variable)
        labels = ["Value"] if len(self.cases) == 1 else [f"Even {letter}", f"Odd {letter}"]
        rows = [
            *zip(labels, map(str, self.cases), strict=True),
            ("Holds for", self.validity),
            (
                f"At {letter} = {size}",
                str(self.at(size)) if size >= self.valid_from else "outside that range",
            ),
            ("Infinite deck", str(self.limit)),
        ]
        both = any(len(case.free_symbols) > 1 for case in self.cases)
        letters = "r ranks and s suits" if both else f"{letter} {self.variable}"
        return [
            Table(f"{title_of(self.game)}, strategy {self.strategy}, with {letters}", (), rows, [self.proof])
        ]


def formula(
    game: Game,
    strategy: StrategyLike = "optimal",
    variable: str = "suits",
    **options: Unpack[Options],
) -> Formula:
    """The value of `game` under a named strategy, with its `variable` left free and its other rules fixed."""
    one_of("in", variable, "suits", "ranks")
    settings, chosen = Settings(**options), strategy_for(game, strategy)
    if not chosen.named:
        raise NoFormulaError(f"formula knows the named strategies, not {chosen.name}; solve gives its value")
    derived = route_for(game).formula(game, chosen, variable, settings)
    if derived is None:
        raise NoFormulaError(f"no formula is known for {name_of(game)}; solve gives its value")
    return _written(game, chosen.name, variable, derived)


def _written(game: Game, strategy: str, variable: str, derived: Derivation) -> Formula:
    import sympy

    cases, start, proof, condition = derived
    whole = _joined(cases, variable)
    top, bottom = (sympy.Poly(part, symbol(variable)) for part in sympy.fraction(cases[0]))
    limit = Fraction(0) if top.degree() < bottom.degree() else evaluate(top.LC() / bottom.LC(), 1, 1)
    validity = f"{variable[0]} >= {start}"
    if condition:
        validity = f"{condition}; here, {validity}"
    return Formula(
        game,
        strategy,
        variable,
        str(whole),
        sympy.latex(whole),
        start,
        validity,
        Number.exact(limit),
        proof,
        cases,
    )


def _joined(cases: tuple[Expression, ...], variable: str) -> Expression:
    import sympy

    if len(cases) == 1:
        return cases[0]
    return sympy.Piecewise((cases[0], sympy.Eq(symbol(variable) % 2, 0)), (cases[1], True))
