"""The printed table of difficulty of a fight."""

from webgame.odds.tables import DifficultyTable
from webgame.rules.combat.fight import FightOptions
from webgame.rules.gear.catalogue import BESTIARY

TABLE = DifficultyTable(
    figure="The chance to win unharmed, if you may hold strikes back.",
    options=FightOptions.read({"hp": 1, "strikes": "choose"}),
    row_axis="Opponent",
    rows={opponent: {"opponent": opponent} for opponent in BESTIARY},
    column_axis="Weapon",
    columns={pool: {"weapon": pool} for pool in ("RB", "RR", "RRB", "RRR", "RRRR", "RR A")},
)
