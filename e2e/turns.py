"""A player who thinks once after each roll, and then taps through the turn without waiting.

It keeps a record of the game that it means to play, to compare with the one that the server kept.
"""

import re

from playwright.sync_api import expect

from webgame.rules.games import GAMES
from webgame.rules.record import Record
from webgame.web.urls import record_from

SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}


def _turn_of_23(record):
    """A false start, Undo, and then a whole solution."""
    solved = record
    while not solved.result:
        solved = solved.move("hint")
    taps = []
    for left, sign, right in ["d+a", *solved.state.joins]:
        taps += [f"#tile-{left}", f'[aria-label="{SIGNS[sign]}"]', f"#tile-{right}"]
    taps.insert(3, "#undo")
    return taps, solved.state.joins


def _turn_of_columns(record):
    """The second die first, and then the other, unless it fills the last cell by itself."""
    free = list(dict.fromkeys(move[0] for move in record.state.moves))
    moves = [f"{free[-1]}{record.state.hand[1]}", f"{free[0]}{record.state.hand[0]}"]
    moves = moves if len(free) > 2 else moves[:1]
    return ["#hand-1", *(f"#cell-{move[0]}" for move in moves)], moves


def _turn_of_combat(record):
    """Changes its aim whenever it can."""
    state = record.state
    move = state.moves[0]
    if not state.strikes:
        return [f'button[value^="{move}"]'], [move]
    for place, mark in enumerate(state.marks(move), start=1):
        if mark.toggle:
            return [f"#target-{place}", "#strike"], [mark.toggle]
    return ["#strike"], [move]


def _turn_of_mutantor(record):
    """Holds a die and pushes the rest if it can, and otherwise turns a mutant die to a 2."""
    state = record.state
    if state.pushes:
        move, (first, *others) = list(state.pushes.items())[-1]
        return (
            ([f"#hold-{first}", "#push"], [state.toggled(move, first)])
            if others
            else (["#push"], [move])
        )
    die = next(place for place, face in enumerate(state.landed) if face in state.mutations)
    return [f"#die-{die}", "#face-2", "#keep"], [state.turned(state.moves[0], die, 2)]


_TURNS = {
    "23": _turn_of_23,
    "lockpick": _turn_of_columns,
    "combat": _turn_of_combat,
    "mutantor": _turn_of_mutantor,
}


def play_by_turns(page, game_id, tap):
    """Plays the first preset, calling `tap(selector)`. Gives the intended and the kept record."""
    game = GAMES[game_id]
    record = Record.begin(game, game.presets[0].options)
    while not record.result:
        taps, moves = _TURNS[game_id](record) if record.state.moves else ([], [])
        for move in moves:
            record = record.move(move)
        # In a fight and a trial, the tap that makes a move also rolls.
        if record.state.dice_wanted and (not moves or game_id == "lockpick"):
            taps.append("#roll")
        for selector in taps:
            tap(selector)
        expect(page.locator("[aria-busy]")).to_have_count(0)
        if record.state.dice_wanted:
            said = page.locator(".console > .unseen").text_content()
            record = record.enter_roll(tuple(map(int, re.findall(r"\d", said))))
    link = page.locator(".review-link").get_attribute("href")
    return record, record_from(link.rpartition("/")[2])
