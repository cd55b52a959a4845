"""Exact answers for card-guessing games."""

from solver.advice import Advice, advise, replay
from solver.closed_form import formula
from solver.comparison import Comparison, casino
from solver.errors import (
    FileError,
    GameError,
    HistoryError,
    NextcardError,
    NoFormulaError,
    RulesError,
    StrategyError,
    TooLargeError,
)
from solver.game import Decision, Draw, End, Game
from solver.gap import Mistakes, mistakes
from solver.hilo.rules import HigherLower
from solver.markov import Chain, chain, export
from solver.number import Number
from solver.policy import Policy
from solver.policy_files import read_policy, write_policy
from solver.questions import best_play, stats
from solver.solution import Solution, solve, solve_all
from solver.state_counts import states
from solver.strategy import symmetric
from solver.yakelin.rules import Yakelin
from solver.yakelin.strategies import scored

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
