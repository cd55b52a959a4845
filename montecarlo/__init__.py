"""Sampled answers, and tests of samples against exact values."""

from montecarlo.checking.judge import check
from montecarlo.checking.verdict import Verdict
from montecarlo.simulation import Simulation, simulate

__all__ = ["Simulation", "Verdict", "check", "simulate"]
