"""Jobs for the worker, which imports them from here."""

import os
import time
from pathlib import Path


def held(gate, name=""):
    """Notes that it has begun, and runs until the file `gate` exists."""
    with open(f"{gate}.log", "a") as log:
        log.write(f"{os.getpid()}\n")
    while not Path(gate).exists():
        time.sleep(0.01)
    return name


def parent():
    return os.getppid()


def noisy():
    print("Not a reply.", flush=True)
    return "reply"
