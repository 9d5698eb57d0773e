"""A short game with given options, played out to show how it goes."""

from typing import NamedTuple

from webgame.odds.coach import best_move
from webgame.odds.solver import Solver
from webgame.rules.dice import Roll
from webgame.rules.game import Game, State
from webgame.rules.options import Options
from webgame.rules.record import Record

EXAMPLE_TURNS = 7
"""The most turns that a printed page has room for."""
_TRIES = 16


class ExampleTurn(NamedTuple):
    """A roll and the moves that follow it. Moves that come before any roll have no dice."""

    before: State
    dice: Roll
    moves: list[str]
    """Each in words, as an instruction."""
    after: State


def example_game(game: Game, options: Options, solver: Solver | None) -> list[ExampleTurn]:
    """The same game every time: a win if one is found, short, and with varied rolls.

    With no solver, each move is the most obvious one.
    """
    games = [_turns(_played(game, options, solver, seed)) for seed in range(_TRIES)]
    return min(games, key=_rank)


def _rank(turns: list[ExampleTurn]) -> tuple[bool, int, int, int]:
    result = turns[-1].after.result
    lengths = {len(turn.dice) for turn in turns}  # They differ where dice are lost or rolled again.
    faces = {face for turn in turns for face in turn.dice}
    won = result and result.outcome == "won"
    return not won, max(len(turns), EXAMPLE_TURNS), -len(lengths), -len(faces)


def _played(game: Game, options: Options, solver: Solver | None, seed: int) -> Record:
    record = Record.begin(game, options)
    while not record.result:
        state = record.state
        if state.dice_wanted:
            record = record.roll(record.next_source(b"", "example", str(seed)))
        else:
            record = record.move(best_move(solver, state).move if solver else state.moves[0])
    return record


def _turns(record: Record) -> list[ExampleTurn]:
    turns: list[ExampleTurn] = []
    for entry in record.history():
        if not entry.previous:
            continue
        if entry.just_rolled or not turns:
            dice = tuple(map(int, entry.step)) if entry.just_rolled else ()
            turns.append(ExampleTurn(entry.previous.state, dice, [], entry.state))
        if not entry.just_rolled:
            moves = [*turns[-1].moves, entry.last_step]
            turns[-1] = turns[-1]._replace(moves=moves, after=entry.state)
    return turns
