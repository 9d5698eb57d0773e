"""Reads the parts of a file that hold a game's options: challenges, and items' boosts."""

from contextlib import suppress
from dataclasses import replace
from itertools import cycle
from typing import Any

from webgame.adventures.format.characters import CharacterReader
from webgame.adventures.format.tables import TomlTable
from webgame.adventures.story import Boost, StoryChallenge
from webgame.play.sheet import Sheet
from webgame.rules.errors import InputError, quoted
from webgame.rules.game import Game
from webgame.rules.games import GAMES, UnknownGame, find_game
from webgame.rules.options import Number, OneOf
from webgame.rules.record import Record
from webgame.rules.words import folded

_PLAIN_SHEET = Sheet.read({})


def read_challenge(table: TomlTable, gear: CharacterReader) -> StoryChallenge | None:
    """Reads a challenge, or gives None if its game is unknown."""
    if not (game := _game(table)):
        return None
    given: dict[str, Any] = {}
    problems = len(table.findings.problems)
    for name in game.options.declared():
        if name in Sheet.declared() and name not in table.values:
            continue
        value = gear.notation_for(table, name, table.raw(name))
        if name in Sheet.declared():
            table.report(name, "This comes from the character. Remove it, or use an effect.")
        elif value is not None:
            table.option(name, game.options.declared()[name], value)
            given[name] = value
    challenge = StoryChallenge(game, given)
    return _play_once(challenge, table) if len(table.findings.problems) == problems else challenge


def read_boost(table: TomlTable) -> Boost | None:
    """Reads what an item does to a game's options."""
    if not (table.values and (game := _game(table))):
        return None
    changes: dict[str, int | str] = {}
    for name, option in game.options.declared().items():
        if name in Sheet.declared():
            continue
        if isinstance(option, Number):
            span = option.high - option.low
            changes[name] = table.number(name, -span, span)
        elif isinstance(option, OneOf) and (word := table.raw(name)) is not None:
            changes[name] = table.option(name, option, word)
    boost = Boost(game, {name: change for name, change in changes.items() if change})
    if len(table.values) == 1:
        message = "Add an option to change, such as: rolls = 1"
        table.findings.report(table.place, message, "Say what it changes in that game.")
    elif words := {name: c for name, c in boost.changes.items() if isinstance(c, str)}:
        _play_once(StoryChallenge(game, words), table)
    return boost


def _game(table: TomlTable) -> Game | None:
    table.require("game", f"Choose from: {', '.join(GAMES)}.")
    named = table.raw("game")
    named = folded(str(named)) if isinstance(named, str) or named in range(1000) else ""
    with suppress(UnknownGame):
        named = find_game(named).id
    given_one = table.raw("game") not in (None, "")
    game = GAMES.get(table.known("game", named, GAMES, "game") if given_one else "")
    if not game:
        for key in table.values:
            table.raw(key)  # With no game, there is no telling which options are right.
    return game


def _play_once(challenge: StoryChallenge, table: TomlTable) -> StoryChallenge:
    """Plays a challenge once, to see if it can be won or lost and what its result counts."""
    draws = cycle(range(5))
    try:
        record = Record.begin(challenge.game, challenge.options_for(_PLAIN_SHEET))
    except InputError as error:
        table.findings.report(table.place, str(error))
        return challenge
    if why := record.options.why_unwinnable:
        table.findings.warn(table.place, f"This cannot be won. {why}")
    while not record.result:
        moves = record.state.moves
        record = record.move(moves[-1]) if moves else record.roll(lambda n: next(draws) % n)
    if record.result.outcome is None:
        table.findings.report(
            table.place,
            f"With these options {quoted(challenge.game.name)} is never won or lost. "
            "Give it a goal.",
        )
    return replace(challenge, counts=frozenset(record.result.detail))
