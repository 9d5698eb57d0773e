"""Solvers that are built in the test's own process, and shared by all tests."""

from webgame.odds.cache import SolverCache

SOLVERS = SolverCache()
build_solver, chance = SOLVERS.solver, SOLVERS.chance
