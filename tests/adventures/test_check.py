import re

import pytest
from click.testing import CliRunner

from tests.adventures.stories import CELLAR, MILL, edited
from webgame.adventures.balance import margin
from webgame.cli import main

PAY = '[[scenes.door.choices]]\ntext = "Pay"\nspend = ".45"\ngo = "rats"\n'


@pytest.fixture
def check(tmp_path):
    def run(text, *flags):
        (tmp_path / "cellar.toml").write_text(text, encoding="utf-8")
        return CliRunner().invoke(main, ["check", str(tmp_path / "cellar.toml"), *flags])

    return run


def test_the_manuals_example_gets_win_rates_deaths_and_games(check):
    result = check(CELLAR)
    assert result.exit_code == 0
    good, random = re.search(
        r"Nessa the thief +([\d.]+)% ±[\d.]+ +([\d.]+)% ±", result.stdout
    ).groups()
    assert float(good) > float(random)
    assert re.search(r"Where runs die.*\n  rats", result.stdout)
    assert re.search(r"Columns +1.0 +1.0", result.stdout)
    assert "Playing 200 runs" in result.stderr


def test_the_seed_decides_the_report(check):
    first, again, other = (check(MILL, "--runs=10", f"--seed={n}").stdout for n in (1, 1, 2))
    assert first == again != other


def test_problems_go_to_standard_error_with_status_2(check):
    result = check(edited(CELLAR, ("skill", "skil"), ('go = "cheese"', 'go = "chese"')))
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.splitlines()[1:] == [
        "line 8, characters.thief.skil: Unknown key “skil”. Did you mean “skill”?",
        "line 24, scenes.rats.choices[1].go: There is no scene, deck or ending “chese”. "
        "Did you mean “cheese”?",
    ]


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    for path in tmp_path / "nothing.toml", tmp_path:
        result = CliRunner().invoke(main, ["check", str(path)])
        assert result.exit_code == 2
        assert "cannot be read" in result.stderr


def test_a_loop_whose_only_way_out_needs_the_impossible_is_found_by_play(check):
    wait = 'needs.skill = 9\ngo = "cheese"\n[[scenes.rats.choices]]\ntext = "Wait"\ngo = "rats"'
    result = check(edited(CELLAR, ('go = "cheese"', wait)), "--runs=2")
    assert result.exit_code == 1
    assert re.search(r"Where runs get stuck.*\n  rats", result.stdout)


def test_margins_are_wilsons():
    assert margin(50, 100) == pytest.approx(0.0962, abs=1e-4)
    assert margin(0, 100) == pytest.approx(0.0370, abs=1e-4)


def test_a_character_whose_ammo_is_for_another_gun_gets_a_warning(check):
    assert check(MILL, "--runs=0").stderr == ""
    swaps = ("Flail: BBB", "Sling: BB stones"), ('".45 x2"', '"stones"')
    result = check(edited(MILL, *swaps), "--runs=0")
    assert result.exit_code == 0
    assert result.stderr.startswith("Warning: characters.zoe.ammo: “stones” fits no weapon")


def test_a_count_of_no_ammo_is_still_passed_over(check):
    assert check(edited(MILL, ('".45 x2"', '".45, x2"')), "--runs=0").exit_code == 0


@pytest.mark.parametrize(
    ("swaps", "warning"),
    [
        ([("skill = 1\n", 'ammo = "none"\n')], "characters.thief.weapon: Nothing gives “.45” ammo"),
        (
            [("skill = 1\n", 'ammo = "none"\n'), ("[scenes.rats]", PAY + "[scenes.rats]")],
            "scenes.door.choices[2].spend: Nothing gives “.45” ammo",
        ),
        ([("hp = -3", "hp = -6")], "choices[1].lose: Nobody survives this to read its “text”"),
        (
            [('"lockpick", tolerance = 50', '"mutantor", rolls = 2, target = 37')],
            "scenes.door.choices[1].challenge: This cannot be won. 2 rolls can score at most 36",
        ),
    ],
)
def test_a_likely_mistake_is_a_warning_and_the_file_still_plays(check, swaps, warning):
    result = check(edited(CELLAR, *swaps), "--runs=1")
    assert result.exit_code == 0
    assert warning in result.stderr


def test_a_trial_that_only_perfect_dice_win_gets_no_warning(check):
    trial = '"lockpick", tolerance = 50', '"mutantor", rolls = 2, target = 36'
    assert check(edited(CELLAR, trial), "--runs=0").stderr == ""


def _chain(count):
    scene = '[scenes.s{0}]\ntext = "S"\nchoices = [{{ text = "On", go = "{1}" }}]\n'
    onward = [f"s{n}" for n in range(1, count)] + ["rats"]
    return "".join(scene.format(n, go) for n, go in enumerate(onward))


@pytest.mark.parametrize(
    ("swap", "more", "excess"),
    [
        (('"door"', '"s0"'), _chain(299), "scenes: It has 301"),
        (
            ("hp = 6", 'hp = 6\nitems = "i100"'),
            "".join(f"[items.i{n}]\n" for n in range(101)),
            "items: It has 101",
        ),
        (
            ('"Knife: BB"', '"w100"'),
            "[weapons]\n" + "".join(f'w{n} = "BB"\n' for n in range(101)),
            "weapons: It has 101",
        ),
        (
            ("hp = 6", "hp = 6"),
            '[[scenes.door.choices]]\ntext = "Wait"\ngo = "rats"\n' * 7
            + '[[scenes.door.choices]]\ntext = "Away"\ngo = "s0"\n'
            + _chain(1),
            "choices: It has 9",
        ),
    ],
    ids=["scenes", "items", "weapons", "choices"],
)
def test_one_entry_too_many_is_the_only_problem(check, swap, more, excess):
    (problem,) = check(edited(CELLAR, swap) + more).stderr.splitlines()[1:]
    assert excess in problem
