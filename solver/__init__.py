"""Exact answers for card-guessing games."""

from solver.base.errors import (
    FileError,
    GameError,
    HistoryError,
    NextcardError,
    NoFormulaError,
    RulesError,
    StrategyError,
    TooLargeError,
)
from solver.base.number import Number
from solver.games import catalog as _catalog  # noqa: F401  (it hands the games' routes to the questions)
from solver.games.bus import Bus
from solver.games.guess import Guess
from solver.games.hilo.rules import HigherLower
from solver.games.typed import best_play, stats
from solver.games.yakelin.rules import Yakelin
from solver.games.yakelin.strategies import scored
from solver.model.deck import pack
from solver.model.game import Game
from solver.model.steps import Deal, Decision, Draw, End, Gain, Shuffle
from solver.model.strategy import symmetric
from solver.questions import card as _card  # noqa: F401  (it hands the strategy `card` to the model)
from solver.questions.advice import Advice, advise
from solver.questions.chain import Chain, chain, export
from solver.questions.comparison import Comparison, casino
from solver.questions.formula import formula
from solver.questions.history import replay
from solver.questions.mistakes import Mistakes, mistakes
from solver.questions.policy import Policy
from solver.questions.policy_files import read_policy, write_policy
from solver.questions.solve import Solution, solve, solve_all
from solver.questions.states import states

__all__ = [
    "Advice",
    "Bus",
    "Chain",
    "Comparison",
    "Deal",
    "Decision",
    "Draw",
    "End",
    "FileError",
    "Gain",
    "Game",
    "GameError",
    "Guess",
    "HigherLower",
    "HistoryError",
    "Mistakes",
    "NextcardError",
    "NoFormulaError",
    "Number",
    "Policy",
    "RulesError",
    "Shuffle",
    "Solution",
    "StrategyError",
    "TooLargeError",
    "Yakelin",
    "advise",
    "best_play",
    "casino",
    "chain",
    "export",
    "formula",
    "mistakes",
    "pack",
    "read_policy",
    "replay",
    "scored",
    "solve",
    "solve_all",
    "states",
    "stats",
    "symmetric",
    "write_policy",
]
