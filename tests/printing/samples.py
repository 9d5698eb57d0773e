"""Settings and stories that stretch the printed pages."""

from itertools import combinations_with_replacement, cycle, islice
from urllib.parse import urlencode

LONG_NAME = "Most Worshipful Wasteland Marmalade Mech"
TEN_TARGETS = "B1 R1 B2 R2 B3 R3 B4 R4 B5 R6"

_LONGEST = {
    "23": [
        {"dice": 5, "target": 97, "use": "any", "fractions": "no", "unsolvable": "reroll"},
        {"dice": 5, "target": 67, "unsolvable": "lose"},
        {"dice": 3, "target": 1, "use": "any"},
    ],
    "lockpick": [
        {"columns": 4, "operation": "add", "target": 13332, "tolerance": 2000, "skill": 10},
        {"columns": 2, "target": -55, "tolerance": 0},
    ],
    "combat": [
        {
            "weapon": [f"{LONG_NAME[:-1]}{n}: RRRBBB 1x A {'w' * 39}{n}" for n in range(6)],
            "opponent": f"{LONG_NAME}: {TEN_TARGETS}",
            "strikes": "choose",
            "hp": 99,
        },
        {"weapon": "none", "hp": 1},
    ],
    "mutantor": [
        {"rolls": 20, "target": 360, "mutations": "2,3,4,5,6", "lasts": "triple", "pushes": 5},
        {"rolls": 1, "target": 360},
    ],
}
LONGEST_PAGES = [
    f"/print/{game}?{urlencode(options, doseq=True)}"
    for game, settings in _LONGEST.items()
    for options in settings
]

EVERY_KEY = """
format = 2
title = "The <b>Lot</b>"
author = "A. <i>Writer</i>"
text = "It has **everything**. <script>alert(1)</script>"
art = "vault"
start = "dock"
horror = { text = "A horror.", fatal = "A last horror.", hp = -2 }
abomination = { hp = -99, text = "An abomination." }
mutantor = { text = "A wonder.", max_hp = 1, cure = "3" }

[characters.ann]
name = "Ann <u>Ash</u>"
text = "A sailor."
art = "thief"
hp = 6
max_hp = 9
skill = 1
science = 2
weapon = ["gun", "Oar: BBB"]
ammo = "shot x3"
items = ["key", "pie", "pie"]
mutations = "3,5"
[characters.bo]

[weapons]
gun = "Gun <s>: RR shot"
spare = "Spare: RB"
[opponents]
crab = "Crab: B1 R2"

[items.key]
name = "Brass <em>key</em>"
text = "It is <cold>."
[items.pie]
use = { text = "Off.", fatal = "Very off.", hp = -1, marks = "poisoned" }
[items.die]
boost = { game = "23", dice = 1, use = "any" }

[decks.dock]
scenes = ["quay", "shop"]
draw = 2
go = "last"
[decks.last]
scenes = ["ship"]
go = "home"

[scenes.quay]
title = "The <q>quay</q>"
text = "Gulls."
[[scenes.quay.asides]]
needs = { character = "ann", marks = "traitor", score = 5, hp = 2, skill = 1, science = 1 }
text = "They know you."
[[scenes.quay.asides]]
text = "It rains."
[[scenes.quay.choices]]
text = "Bribe <a>them</a>"
needs = { weapon = ["gun", "Oar: BBB"], items = ["pie", "pie"], ammo = "shot", mutations = "3,5" }
spend = ["key", "pie", "shot x2"]
secret = true
then = { skill = 2, science = -1, items = "die", drop = ["pie", "shot"], marks = "traitor" }
[[scenes.quay.choices]]
text = "Pick the gate"
challenge = { game = "lockpick", columns = 2, operation = "add", target = 60, tolerance = 7 }
clean = { text = "Silent.", score = 10, weapon = "Hook: RBB 1x", ammo = "shot x2" }
costly = { score = 5 }
near = { text = "Close.", hp = -1, go = "shop" }
far = { text = "Drowned.", go = "death" }
[[scenes.quay.choices]]
text = "Swim"
challenge = { game = "mutantor", rolls = 2, target = 9, pushes = 1, lasts = "triple" }
horror = { text = "An eel.", mutations = "2" }
win = { text = "Across." }
lose = { hp = -3, max_hp = -1, score = -2, fatal = "Under." }

[scenes.shop]
text = "Shelves."
offer = 1
[[scenes.shop.choices]]
text = "Leave"
always = true
[[scenes.shop.choices]]
text = "Count"
challenge = { game = "23", target = 11, dice = 3, fractions = "no", unsolvable = "lose" }
win = { text = "Right." }
near = { text = "It cannot be." }
[[scenes.shop.choices]]
text = "Beg"
then = { hp = 2 }
[scenes.shop.choices.needs.unless]
character = "ann"
marks = "poisoned"
score = 9
hp = 8
skill = 3
science = 4
weapon = "gun"
items = "key"
ammo = "shot"
mutations = "6"

[scenes.ship]
text = "A deck."
[[scenes.ship.choices]]
text = "Fight the crab"
challenge = { game = "combat", opponent = "crab", strikes = "choose" }
lose = { text = "Pinched." }
[[scenes.ship.choices]]
text = "Fight the mate"
challenge = { game = "combat", opponent = "Mate: B3 B4" }
win = { text = "Yours.", go = "home" }

[endings.home]
text = "Home."
victory = true
[[endings.home.asides]]
needs = { unless = "traitor" }
text = "With a clear conscience."
[endings.death]
title = "Sunk"
text = "Bubbles."
"""


def pack(weapons, opponents):
    """A file with these lists, and the least story that it needs."""
    lines = ["format = 2", 'title = "A pack"', 'start = "s"', "[characters.c]", "[weapons]"]
    lines += [f'w{n} = "{weapon}"' for n, weapon in enumerate(weapons)]
    lines += ["[opponents]", *(f'o{n} = "{opponent}"' for n, opponent in enumerate(opponents))]
    lines += ["[scenes.s]", 'text = "."', "[[scenes.s.choices]]", 'text = "."', 'go = "e"']
    return "\n".join([*lines, "[endings.e]", 'text = "."', "victory = true"])


def largest_pack(targets):
    """A hundred of each, with the longest names."""
    pools = cycle(map("".join, combinations_with_replacement("RB", 6)))
    weapons = [
        f"{LONG_NAME[:-3]}{n:03}: {pool} A {'w' * 16}" for n, pool in enumerate(islice(pools, 100))
    ]
    return pack(weapons, [f"{LONG_NAME[:-3]}{n:03}: {targets}" for n in range(100)])
