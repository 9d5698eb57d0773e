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

TABLES = (_FIRST,)
