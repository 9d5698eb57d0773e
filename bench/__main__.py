"""Runs every benchmark, or those named. It exits 1 if any target is missed."""

import subprocess
import sys

names = sys.argv[1:] or ["solvers", "moves", "load", "board"]
sys.exit(
    any([subprocess.run([sys.executable, "-m", f"bench.{name}"]).returncode for name in names])
)
