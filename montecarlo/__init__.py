"""Sampled answers, and tests of samples against exact values."""

from montecarlo.checking import check
from montecarlo.simulation import Simulation, simulate
from montecarlo.verdict import Verdict

__all__ = ["Simulation", "Verdict", "check", "simulate"]
