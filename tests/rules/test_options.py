import pytest

from tests.games import played
from webgame.play.sheet import Sheet
from webgame.rules.errors import BadOption
from webgame.rules.games import GAMES, UnknownGame, find_game


def read(game, **given):
    return GAMES[game].options.read(given)


def test_the_defaults():
    assert {name: dict(read(name).plain) for name in ("23", "lockpick", "combat", "mutantor")} == {
        "23": {"target": 23, "dice": 4, "use": "all", "fractions": "yes", "unsolvable": "skip"},
        "lockpick": {
            "tolerance": 50,
            "skill": 0,
            "operation": "subtract",
            "target": 0,
            "columns": 3,
        },
        "combat": {
            "weapon": ["RR"],
            "opponent": "B1 B2 R3",
            "hp": 10,
            "strikes": "all",
            "ammo": ["none"],
        },
        "mutantor": {
            "rolls": 5,
            "target": 25,
            "mutations": "none",
            "lasts": "always",
            "mode": "trial",
            "pushes": 0,
        },
    }


@pytest.mark.parametrize(
    ("game", "name", "low", "high"),
    [
        ("23", "target", 1, 999),
        ("23", "dice", 3, 5),
        ("lockpick", "tolerance", 0, 2000),
        ("lockpick", "skill", 0, 10),
        ("lockpick", "columns", 2, 4),
        ("combat", "hp", 1, 99),
        ("mutantor", "rolls", 1, 20),
        ("mutantor", "target", 1, 360),
    ],
)
def test_a_number_has_its_limits(game, name, low, high):
    assert [getattr(read(game, **{name: n}), name) for n in (low, high)] == [low, high]
    for number in (low - 1, high + 1):
        with pytest.raises(
            BadOption, match=f"{name}: It must be a whole number from {low} to {high}"
        ):
            read(game, **{name: number})


@pytest.mark.parametrize(
    ("game", "name", "given", "means"),
    [
        ("lockpick", "tolerance", " ±１０ ", 10),
        ("lockpick", "tolerance", "+/- 10", 10),
        ("lockpick", "tolerance", "1,000", 1000),
        ("lockpick", "tolerance", 10.0, 10),
        ("lockpick", "tolerance", "", 50),
        ("lockpick", "tolerance", ["10", "10"], 10),
        ("lockpick", "target", "−30", -30),
        ("lockpick", "operation", " ADD", "add"),
        ("23", "fractions", False, "no"),
        ("mutantor", "mutations", "5 and 3", "3,5"),
        ("mutantor", "mutations", [5, 3, 3], "3,5"),
        ("mutantor", "mutations", "35", "3,5"),
        ("mutantor", "mutations", "None", "none"),
        ("combat", "weapon", "rr\r\n\r\nrb\r\n", ["RR", "RB"]),
        ("combat", "weapon", [], ["none"]),
    ],
)
def test_a_value_reads_as_people_give_it(game, name, given, means):
    assert read(game, **{name: given}).plain[name] == means


@pytest.mark.parametrize(
    ("game", "given", "why"),
    [
        ("lockpick", {"tolerence": 10}, "Did you mean “tolerance”"),
        ("lockpick", {"zzz": 10}, "Choose from: tolerance, skill"),
        ("lockpick", {"tolerance": "10.5"}, "whole number"),
        ("lockpick", {"tolerance": True}, "whole number"),
        ("lockpick", {"tolerance": 10**5000}, "far too large"),
        ("lockpick", {"tolerance": ["10", "20"]}, "given several"),
        ("lockpick", {"tolerance": {"a": 1}}, "text or a number"),
        ("lockpick", {"operation": "times"}, "subtract or add"),
        ("mutantor", {"mutations": "1,3"}, "from 2 to 6"),
        ("combat", {"weapon": "sword"}, "Did you mean “Sword: RB”"),
        ("combat", {"opponent": "GANG"}, "Did you mean “Gang: B1 B2 R3”"),
        ("combat", {"weapon": ["R"] * 7}, "limit is 6"),
        ("combat", {"ammo": ".45 x21"}, "limit is 20"),
        ("combat", {"weapon": "R" * 2001}, "limit is 2000"),
    ],
)
def test_a_bad_option_names_the_cause(game, given, why):
    with pytest.raises(BadOption, match=why):
        read(game, **given)


@pytest.mark.parametrize(
    ("typed", "game"), [("Columns", "lockpick"), ("MUTANTOR!", "mutantor"), (23, "23")]
)
def test_a_game_is_found_by_the_name_that_the_site_shows(typed, game):
    assert find_game(typed).id == game


def test_an_unknown_game_suggests_the_nearest():
    with pytest.raises(UnknownGame, match="Did you mean “lockpick”"):
        find_game("lockpik")


def test_every_preset_can_be_played_and_reads_back_from_its_short_form():
    for game in GAMES.values():
        for preset in game.presets:
            assert played(game.id, **preset.options.brief).options == preset.options


def test_a_sheet_supplies_a_games_options_and_keeps_what_the_game_did():
    sheet = Sheet.read({"hp": 9, "skill": 2, "weapon": "Pistol: RR .45", "items": "Rope"})
    assert sheet.options_for(GAMES["lockpick"], {"tolerance": 10}).margin == 30
    options = sheet.options_for(GAMES["combat"], {"opponent": "B2"})
    after = sheet.after(played("combat", "w0 66 dR 6 dR", **options.plain).result)
    assert (after.hp, after.max_hp, after.ammo, after.items) == (7, 9, (), ("Rope",))
