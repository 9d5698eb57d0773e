"""The solvers' speed and memory against their targets: `python -m bench.solvers`.

Each job runs cold, in a new worker process like the server's. It exits 1 if a target is missed.
"""

import pickle
import random
import re
import statistics
import sys
import time
from fractions import Fraction
from functools import partial
from pathlib import Path

from bench.report import line
from tests.solvers import build_solver
from webgame import odds
from webgame.odds.combat.battle import MAX_WORK, work
from webgame.odds.errors import TooHeavy
from webgame.odds.games import analysis_of, has_solver
from webgame.odds.players import PLAYERS
from webgame.odds.pool import SolverPool
from webgame.odds.tuning import tune
from webgame.rules.games import GAMES
from webgame.rules.record import Record

RUNS = 5
FIGHT = {"weapon": "RBBB", "opponent": "B1 B2 B3 B4 R6", "hp": 6, "strikes": "choose"}
TEN = {"opponent": "B1 R1 B2 R2 B3 R3 B4 R4 B5 R6", "hp": 15, "strikes": "choose"}
SIX = {"opponent": "B1 R2 B3 R4 B5 R6", "hp": 9, "strikes": "choose"}
POOLS = ("RRRBBB", "RRRRBB", "RRBBBB", "RRRRRB", "RBBBBB", "RRRRRR")
EVERY_MUTATION = {"mutations": "2,3,4,5,6", "lasts": "triple"}
HEAVIEST = {
    "23, five dice": ("23", {"dice": 5, "use": "any", "target": 997}),
    "Columns, four": ("lockpick", {"columns": 4, "tolerance": 2000}),
    **{
        f"MUTANTOR!, {rolls} rolls, {pushes} pushes": (
            "mutantor",
            {"rolls": rolls, "pushes": pushes, "target": 10 * rolls, **EVERY_MUTATION},
        )
        for rolls, pushes in ((20, 0), (12, 2), (10, 5))
    },
    "one weapon, ten targets": ("combat", {"weapon": "RRRBBB", **TEN}),
    "one weapon, two piles": ("combat", {**TEN, "weapon": "RRRBBB", "opponent": "B6R6" * 5}),
    "six weapons, six targets": (
        "combat",
        {"weapon": [pool + " A" * (i % 2) for i, pool in enumerate(POOLS)], **SIX},
    ),
    "six 1x, six targets": (
        "combat",
        {"weapon": [f"{name}: RRRBB 1x" for name in "uvwxyz"], **SIX},
    ),
    "at the bound, ten targets": ("combat", {"weapon": ["RRRBBB", "RRRBBB A"], **TEN}),
    "at the bound, with 1x": (
        "combat",
        {"weapon": [*(f"{pool} 1x" for pool in POOLS[:3]), "RRRBBB"], **TEN},
    ),
}
# For these, the heat map is of that one fight, as many times over as is admitted.
MAPS = {"one weapon, ten targets": (4, 3), "one weapon, two piles": (20, 10)}


def timed(job):
    """Runs in the worker: the job's CPU seconds, and the most memory so far in MB."""
    start = time.process_time()
    job()
    seconds = time.process_time() - start
    status = Path("/proc/self/status")
    peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return seconds, int(peak[1]) / 1024 if peak else float("nan")


def cold(job, runs=1):
    """The median seconds and the most memory. Importing the job's module is not timed."""
    results = []
    for _ in range(runs):
        solvers = SolverPool()
        results.append(solvers.run(_importable().timed, job))
        solvers.close()
    return statistics.median(seconds for seconds, _ in results), max(mb for _, mb in results)


def _importable():
    """This module by its own name, as the worker cannot import `__main__`."""
    from bench import solvers

    return solvers


def against_icepool():
    from bench import icepool_fight

    print("RBBB against B1 B2 B3 B4 R6")
    fixed = odds.figures("combat", **FIGHT | {"strikes": "all"})["mean_damage"]
    assert icepool_fight.as_chain().mean() == icepool_fight.as_recursion().mean() == fixed
    ours, _ = cold(partial(odds.figures, "combat", **FIGHT), RUNS)
    chain, _ = cold(icepool_fight.as_chain, RUNS)
    recursion, _ = cold(icepool_fight.as_recursion, RUNS)
    yield line("three figures, best play", f"{ours * 1000:.1f} ms")
    ratio = chain / ours
    yield line("icepool, one strategy", f"{chain * 1000:.0f} ms, {ratio:.0f}x", "20x", ratio >= 20)
    yield line("icepool, cached by hand", f"{recursion * 1000:.0f} ms, {recursion / ours:.0f}x")


def presets():
    print("Each game's slowest preset")
    for game in GAMES.values():
        seconds, name = max(
            (cold(partial(odds.figures, game.id, **preset.options.plain))[0], preset.name)
            for preset in game.presets
        )
        yield line(f"{game.name}: {name}", f"{seconds:.3f} s", "0.2 s", seconds <= 0.2)


def pushes():
    print("MUTANTOR!'s first preset, which has pushes")
    game = GAMES["mutantor"]
    seconds, _ = cold(partial(analysis_of(game).solver, game.presets[0].options), RUNS)
    yield line("its solver", f"{seconds:.3f} s", "0.5 s", seconds <= 0.5)


def questions(game, options, **inputs):
    """All that the lab and the coach would ask about these options, and would admit."""
    analysis = analysis_of(game)
    yield "figures", partial(analysis.figures, options)
    if has_solver(game, options):
        yield "solver", partial(analysis.solver, options)
    yield "casual figures", partial(analysis.casual.figures, options)
    for player in PLAYERS:
        yield f"tuning, {player}", partial(tune, game.id, options, Fraction(7, 10), player)
    for study in analysis.studies:
        read = study.inputs.read({k: v for k, v in inputs.items() if k in study.inputs.declared()})
        try:
            study.check_size(options, read)
        except TooHeavy:
            continue
        yield study.id, partial(study.answer, options, read)


def heaviest():
    print("The slowest question about each of the heaviest settings")
    lasting = SolverPool()
    for name, (game_id, given) in HEAVIEST.items():
        game = GAMES[game_id]
        options = game.options.read(given)
        assert game_id != "combat" or work(options) <= MAX_WORK
        inputs = {}
        if name in MAPS:
            rows, columns = MAPS[name]
            inputs["weapons"] = [f"{i}: {given['weapon']}" for i in range(rows)]
            inputs["opponents"] = [f"{i}: {given['opponent']}" for i in range(columns)]
        jobs = dict(questions(game, options, span="all", roll="13 17 18 19 20", **inputs))
        seconds, question = max((cold(job)[0], question) for question, job in jobs.items())
        yield line(f"{name}: {question}", f"{seconds:.2f} s", "3 s", seconds <= 3)
        peak = max(lasting.run(_importable().timed, job)[1] for job in jobs.values())
    lasting.close()
    yield line("one worker, after all of them", f"{peak:.0f} MB", "300 MB", not peak >= 300)


def meters():
    print("Reading a warm meter, over the positions of random games of every preset")
    chooser = random.Random(0)
    for game in GAMES.values():
        readings, size = [], 0
        for options in (p.options for p in game.presets if has_solver(game, p.options)):
            solver = build_solver(game, options)
            size = max(size, len(pickle.dumps(solver)))
            for _ in range(50):
                record = Record.begin(game, options)
                while not record.result:
                    readings.append(partial(solver.reading, record.state))
                    moves = record.state.moves
                    record = (
                        record.move(chooser.choice(moves))
                        if moves
                        else record.roll(chooser.randrange)
                    )
        if readings:
            start = time.process_time()
            for reading in readings:
                reading()
            each = (time.process_time() - start) / len(readings)
            yield line(game.name, f"{each * 1e6:.0f} us, {size / 1024:.0f} KB at most")


if __name__ == "__main__":
    met = [*against_icepool(), *presets(), *pushes(), *heaviest(), *meters()]
    sys.exit(not all(met))
