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
from solver.games.catalog import best_play, stats
from solver.games.hilo.rules import HigherLower
from solver.games.yakelin.rules import Yakelin
from solver.games.yakelin.strategies import scored
from solver.model.game import Decision, Draw, End, Game
from solver.model.strategy import symmetric
from solver.questions.advice import Advice, advise, replay
from solver.questions.chain import Chain, chain, export
from solver.questions.comparison import Comparison, casino
from solver.questions.formula import formula
from solver.questions.mistakes import Mistakes, mistakes
from solver.questions.policy import Policy
from solver.questions.policy_files import read_policy, write_policy
from solver.questions.solve import Solution, solve, solve_all
from solver.questions.states import states

__all__ = [
    "Advice",
    "Chain",
    "Comparison",
    "Decision",
    "Draw",
    "End",
    "FileError",
    "Game",
    "GameError",
    "HigherLower",
    "HistoryError",
    "Mistakes",
    "NextcardError",
    "NoFormulaError",
    "Number",
    "Policy",
    "RulesError",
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
