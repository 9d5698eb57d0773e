"""Solvers that are built in the test's own process, and shared by all tests."""

from webgame.odds.cache import SolverCache

_shared = SolverCache()
build_solver, chance = _shared.solver, _shared.chance
