"""The settings of this game's daily rounds. A released table is never edited."""

from webgame.rules.daily_table import DailyTable

_FIRST = DailyTable(
    task="Land within ±{o.tolerance} of {o.target}",
    always={"skill": 0},
    columns=("columns", "operation", "target", "tolerance"),
    rows=(
        (2, "add", 77, 15),
        (3, "subtract", 123, 60),
        (3, "subtract", 0, 80),
        (3, "subtract", 23, 60),
        (3, "subtract", 100, 75),
        (3, "add", 777, 90),
        (3, "subtract", 200, 75),
        (3, "subtract", -100, 60),
        (3, "subtract", 0, 60),
        (3, "add", 750, 60),
        (3, "add", 666, 60),
        (3, "subtract", 100, 30),
        (2, "add", 77, 10),
        (3, "subtract", 0, 50),
        (3, "subtract", -100, 20),
        (3, "subtract", 111, 15),
        (3, "add", 777, 50),
        (3, "subtract", 123, 15),
        (3, "subtract", 200, 20),
        (3, "subtract", 0, 25),
        (3, "add", 666, 40),
        (3, "subtract", 111, 10),
        (3, "add", 777, 20),
        (3, "subtract", 23, 15),
        (3, "add", 666, 25),
        (3, "subtract", 0, 10),
        (2, "add", 66, 6),
        (3, "add", 700, 15),
    ),
)

TABLES = (_FIRST,)
