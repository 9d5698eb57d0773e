import json

import pytest
from click.testing import CliRunner

from webgame.cli import main
from webgame.rules.games import GAMES


def run(*arguments, **runner):
    return CliRunner(**runner).invoke(main, arguments, catch_exceptions=False)


def test_odds_prints_the_promised_json():
    assert json.loads(run("odds", "lockpick", "--json").stdout) == {
        "game": "lockpick",
        "options": {
            "tolerance": 50,
            "skill": 0,
            "operation": "subtract",
            "target": 0,
            "columns": 3,
        },
        "figures": {"success": {"exact": "2461/3888", "value": 0.6329732510288066}},
    }


def test_a_repeated_flag_makes_an_inventory_which_is_read_back():
    result = run(
        "odds", "combat", "--weapon", "RRR 1x A", "--weapon", "RR", "--opponent", "R4R4R4R4"
    )
    assert "exactly 216779/419904" in result.stdout
    assert "rolled once and then gone" in result.stdout


@pytest.mark.parametrize("game", GAMES)
def test_every_game_has_a_text_chart_and_can_be_tuned(game):
    assert "██" in run("odds", game).stdout
    assert "These come nearest to 40%" in run("tune", game, "--chance", "40").stdout


def test_a_console_without_blocks_gets_hashes():
    assert "##" in run("odds", "23", charset="cp1252").stdout


def test_options_that_no_roll_can_satisfy_have_odds_of_0():
    result = run("odds", "23", "--target", "997")
    assert (result.exit_code, "0%, exactly 0" in result.stdout) == (0, True)


def test_tune_names_the_figure_that_it_tunes_and_shows_it_first():
    printed = run("tune", "combat", "--chance", "70%").stdout
    assert "Tuning unharmed" in printed
    assert "opponent  unharmed  casual  success" in printed


def test_tune_prints_its_matches_nearest_first():
    tuned = json.loads(run("tune", "lockpick", "--chance", "0.7", "--json").stdout)
    assert [match["options"]["tolerance"] for match in tuned["matches"]] == [58, 59, 57, 56, 55]
    casual = tuned["matches"][0].pop("casual")["success"]
    assert (round(casual["value"], 2), tuned["player"]) == (0.45, "best")
    assert tuned["matches"][0] == json.loads(
        run("odds", "lockpick", "--tolerance", "58", "--json").stdout
    )


def test_tuning_for_a_casual_player_keeps_best_play_under_figures():
    line = "tune lockpick --chance 70 --player casual --json"
    tuned = json.loads(run(*line.split()).stdout)
    first = tuned["matches"][0]
    assert (tuned["player"], tuned["near"], first["options"]["tolerance"]) == ("casual", True, 181)
    values = [round(first[key]["success"]["value"], 3) for key in ("figures", "casual")]
    assert values == [0.983, 0.695]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("odds lock", "Did you mean “lockpick”"),
        ("odds lockpick --tolerence 5", "--tolerance"),
        ("odds lockpick --tolerance 2001", "from 0 to 2000"),
        ("odds combat --opponent B1R1B2R2B3R3B4R4B5R6" + " --weapon RR,1x" * 6, "too large"),
        ("odds combat --opponent B1 B2 R3", "Put quotes"),
        ("tune 23", "--chance"),
        ("tune 23 --chance 70 --player expert", "player: It must be best or casual"),
        ("tune 23 --chance 1", "ambiguous"),
    ],
)
def test_bad_input_exits_2_with_a_message(line, message):
    result = run(*line.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize("command", [["odds", "combat"], ["tune", "combat", "--chance=50"]])
def test_ammo_that_fits_no_weapon_is_a_warning_beside_clean_json(command):
    result = run(*command, "--weapon=Pistol: RR .45", "--ammo=3", "--json")
    assert result.exit_code == 0
    assert json.loads(result.stdout)
    assert result.stderr == (
        "Warning: ammo: “3” fits no weapon, so Pistol has no ammo. Did you mean “.45 x3”?\n"
    )
