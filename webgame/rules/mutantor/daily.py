"""The settings of this game's daily rounds. A released table is never edited."""

from webgame.rules.daily_table import DailyTable

# With `lasts=triple` the top score has a price, so there is something to decide.
_FIRST = DailyTable(
    task="Reach {o.target} in {o.rolls} rolls",
    always={"lasts": "triple", "mode": "trial"},
    columns=("rolls", "target", "mutations"),
    rows=(
        (5, 45, "2,4,5"),
        (6, 47, "3,4"),
        (7, 53, "2,6"),
        (6, 57, "2,4,5"),
        (5, 36, "3,6"),
        (7, 65, "3,4,5"),
        (6, 41, "4,6"),
        (6, 50, "3,4"),
        (6, 55, "2,3"),
        (6, 53, "2,5,6"),
        (7, 51, "4,6"),
        (6, 57, "2,3"),
        (5, 44, "3,5,6"),
        (6, 53, "2,5"),
        (7, 65, "2,4"),
        (5, 46, "3,4"),
        (6, 65, "2,3,5"),
        (7, 60, "4,5,6"),
        (6, 53, "3,5"),
        (6, 52, "2,6"),
        (5, 43, "4,5"),
        (7, 65, "2,5"),
        (6, 62, "2,4,6"),
        (6, 55, "3,5"),
        (6, 62, "2,3"),
        (5, 55, "3,4,5"),
        (7, 70, "2,4"),
        (6, 59, "3,5,6"),
    ),
)

_WITH_PUSHES = DailyTable(
    first_day=739_999,  # Monday 18 January 2027.
    task="Reach {o.target} in {o.rolls} rolls, with {o.pushes} pushes",
    always={"lasts": "triple", "mode": "trial"},
    columns=("rolls", "pushes", "target", "mutations"),
    rows=(
        (5, 3, 32, "5"),
        (4, 2, 37, "2,4"),
        (6, 3, 45, "3"),
        (5, 2, 35, "4"),
        (6, 4, 48, "2"),
        (4, 3, 31, "5,6"),
        (5, 4, 34, "6"),
        (5, 3, 45, "2,6"),
        (4, 2, 40, "3,4"),
        (6, 3, 56, "4,5"),
        (5, 2, 48, "3,5"),
        (6, 4, 63, "2,3"),
        (4, 3, 43, "2,4"),
        (5, 4, 44, "3"),
        (5, 3, 40, "5"),
        (4, 2, 23, "none"),
        (6, 3, 57, "3,6"),
        (5, 2, 44, "2"),
        (6, 4, 53, "5,6"),
        (4, 3, 32, "6"),
        (5, 4, 54, "4,5"),
        (5, 3, 56, "3,4"),
        (4, 2, 41, "2,6"),
        (6, 3, 67, "2,4"),
        (5, 2, 54, "3,5"),
        (6, 4, 54, "5"),
        (4, 3, 29, "none"),
        (5, 4, 51, "2"),
    ),
)

TABLES = (_FIRST, _WITH_PUSHES)
