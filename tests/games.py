"""Scripted and generated games, for tests of anything that stands on the rules."""

from itertools import product

from hypothesis import strategies as st

from webgame.rules.games import find_game
from webgame.rules.record import Record


def played(game_id, steps="", **options):
    """Plays steps such as "35 a3 d5", where digits are a roll and anything else is a move."""
    game = find_game(game_id)
    record = Record.begin(game, game.options.read(options))
    for step in steps.split():
        record = record.enter_roll(tuple(map(int, step))) if step.isdigit() else record.move(step)
    return record


def played_at_random(record, random):
    while not record.result:
        state = record.state
        record = (
            record.roll(random.randrange)
            if state.dice_wanted
            else record.move(random.choice(state.moves))
        )
    return record


_names = st.text(st.characters(categories=["L", "N", "P", "S"]), max_size=10)
_weapons = st.builds(
    "{}: {} {} {} {}".format,
    _names,
    st.text("RB", min_size=1, max_size=6),
    st.sampled_from(["", "1x"]),
    st.sampled_from(["", "A"]),
    st.sampled_from(["", ".45", "cell"]),
)
_targets = st.sampled_from(["".join(target) for target in product("RB", "123456")])

OPTIONS = {
    "23": {
        "target": st.integers(1, 20),
        "dice": st.integers(3, 5),
        "use": st.sampled_from(["all", "any"]),
        "fractions": st.sampled_from(["yes", "no"]),
        "unsolvable": st.sampled_from(["skip", "reroll", "lose"]),
    },
    "lockpick": {
        "tolerance": st.integers(0, 200),
        "skill": st.integers(0, 10),
        "operation": st.sampled_from(["subtract", "add"]),
        "columns": st.integers(2, 4),
    },
    "combat": {
        "weapon": st.lists(_weapons, max_size=6),
        "opponent": st.builds(
            "{}: {}".format, _names, st.lists(_targets, min_size=1, max_size=10).map(" ".join)
        ),
        "hp": st.integers(1, 30),
        "strikes": st.sampled_from(["all", "choose"]),
        "ammo": st.lists(st.sampled_from([".45", "cell"]), max_size=20),
    },
    "mutantor": {
        "rolls": st.integers(1, 20),
        "target": st.integers(1, 360),
        "mutations": st.lists(st.integers(2, 6), unique=True),
        "lasts": st.sampled_from(["always", "triple"]),
        "mode": st.sampled_from(["trial", "trial", "free"]),
        "pushes": st.sampled_from([0, 0, 1, 3, 5]),
    },
}


def new_games(game_id):
    return st.fixed_dictionaries(OPTIONS[game_id]).map(lambda options: played(game_id, **options))
