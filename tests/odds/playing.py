"""Whole games through the real rules, and settings to play them under."""

from hypothesis import strategies as st

from webgame.rules.games import GAMES
from webgame.rules.record import Record


def setup(game_id, **given):
    game = GAMES[game_id]
    return game, game.options.read(given)


def played(game, options, dice, choose):
    """A finished record. `dice` is a `random.Random`, and `choose` picks a state's move."""
    record = Record.begin(game, options)
    while not record.result:
        state = record.state
        record = record.move(choose(state)) if state.moves else record.roll(dice.randrange)
    return record


def fights(dice=6, targets=6, weapons=3):
    weapon = st.tuples(
        st.text("RB", min_size=1, max_size=dice),
        st.sampled_from(["", "1x"]),
        st.sampled_from(["", "A"]),
        st.sampled_from(["", "shot"]),
    ).map(" ".join)
    target = st.sampled_from([colour + number for number in "1236" for colour in "BR"])
    return st.fixed_dictionaries(
        {
            "weapon": st.lists(weapon, max_size=weapons),
            "opponent": st.lists(target, min_size=1, max_size=targets).map(" ".join),
            "hp": st.integers(1, 12),
            "strikes": st.sampled_from(["all", "choose"]),
            "ammo": st.sampled_from([None, "none", "shot"]),
        }
    ).map(lambda given: setup("combat", **given))


def locks(columns=3):
    @st.composite
    def lock(draw):
        given = {
            "columns": draw(st.integers(2, columns)),
            "operation": draw(st.sampled_from(["add", "subtract"])),
            "skill": draw(st.integers(0, 1)),
            "tolerance": draw(st.integers(0, 30)),
        }
        options = setup("lockpick", **given)[1]
        target = draw(st.integers(*options.bounds((0,) * len(options.weights))))
        return setup("lockpick", target=target, **given)

    return lock()


def trials(rolls=5, mutations=3):
    return st.integers(1, rolls).flatmap(
        lambda count: st.fixed_dictionaries(
            {
                "rolls": st.just(count),
                "target": st.integers(3 * count, 18 * count + 1),
                "mutations": st.lists(st.integers(2, 6), max_size=mutations),
                "lasts": st.sampled_from(["always", "triple"]),
            }
        ).map(lambda given: setup("mutantor", **given))
    )
