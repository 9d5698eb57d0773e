"""The settings of this game's daily rounds. A released table is never edited."""

from webgame.rules.daily_table import DailyTable

# Any roll may come, so the player must judge whether it can be done. A wrong call loses.
_FIRST = DailyTable(
    task="Make {o.target}, or call No solution",
    always={"dice": 4, "use": "all", "fractions": "yes", "unsolvable": "reroll"},
    columns=("target",),
    rows=[
        (target,)
        for weekday in (
            (24, 14, 13, 20),
            (30, 36, 19, 17),
            (22, 21, 28, 32),
            (48, 26, 25, 27),
            (40, 23, 60, 35),
            (42, 45, 33, 29),
            (34, 31, 54, 72),
        )
        for target in weekday
    ],
)

TABLES = (_FIRST,)
