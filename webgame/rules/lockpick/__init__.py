"""Columns: place dice in two rows so that their difference, or sum, lands near a target."""

from functools import partial

from webgame.rules.game import Degree, DegreeWords, Game, Setup
from webgame.rules.lockpick import daily
from webgame.rules.lockpick.lock import Lock, LockOptions

_preset = partial(Setup.of, LockOptions)
_variant = partial(_preset, variant=True)

GAME = Game(
    id="lockpick",
    folder="lockpick",
    name="Columns",
    purpose="Pick a lock",
    short_purpose="Pick",
    pitch="Place each die as it falls, and bring the two rows close enough to spring the lock.",
    credit="The search grid of Utopia Engine by Nick Hayes (2011), adapted by Alx Dark.",
    options=LockOptions,
    start=Lock.start,
    presets=(
        _preset("Vault door", "Normal: within ±50", tolerance=50),
        _preset("Rusty padlock", "Easy: within ±100", tolerance=100),
        _preset("Bank safe", "Hard: within ±10", tolerance=10),
        _variant("Lucky sevens", "Add up to 777, within ±50", operation="add"),
        _variant("Foot locker", "Two columns, within ±5", tolerance=5, columns=2),
        _variant("Missile silo", "Four columns, within ±100", tolerance=100, columns=4),
    ),
    degrees={
        Degree.CLEAN: DegreeWords("Not a sound", "open, within half of the window, rounded down"),
        Degree.COSTLY: DegreeWords("With a clang", "open, in the outer half of the window"),
        Degree.NEAR: DegreeWords(
            "A near thing", "jammed, outside the window by at most its size, or by at most 10"
        ),
        Degree.FAR: DegreeWords("Nowhere near", "jammed, and too far out to be a near thing"),
    },
    daily_tables=daily.TABLES,
)
