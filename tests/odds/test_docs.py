"""docs/odds.md says what the solvers say."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.odds.playing import setup
from webgame import odds
from webgame.cli import main
from webgame.odds import cache, pool
from webgame.odds.combat.battle import MAX_WORK, work
from webgame.odds.combat.studies import MAX_CHART_WORK
from webgame.odds.games import ANALYSES
from webgame.rules.games import GAMES
from webgame.rules.twentythree.difficulty import PACE, POWER, WEIGHTS

PAGE = Path(__file__).parents[2] / "docs/odds.md"
TEXT = PAGE.read_text("utf-8")
TABLES = [
    table
    for table in re.findall(r"(?m)(?:^\|.*\n)+", TEXT)
    if re.match(r"\|[^|`]*`\w+`[^|`]*`\w+`", table)  # Its corner names a game and a figure.
]


def figure(corner, *headings):
    game, name = re.findall("`(.+?)`", corner)
    given = {}
    for option, value in re.findall(r"`(\w+)=(.+?)`", " ".join(headings)):
        given.setdefault(option, []).append(value)
    return ANALYSES[game].measures[name].text(odds.figures(game, **given)[name])


def test_every_game_has_a_table():
    assert {re.search("`(.+?)`", table)[1] for table in TABLES} == set(ANALYSES)


@pytest.mark.parametrize("table", TABLES, ids=lambda t: t[2:24])
def test_every_figure_in_a_table_is_right(table):
    (corner, *columns), _, *rows = (line[2:-2].split(" | ") for line in table.splitlines())
    for heading, *cells in rows:
        assert cells == [figure(corner, heading, column) for column in columns], heading


def test_the_two_players_are_compared_rightly():
    _, _, *rows = TEXT.split("| Setting | Figure")[1].split("\n\n")[0].splitlines()
    assert len(rows) == len(ANALYSES)
    for setting, name, best, casual in (row[2:-2].split(" | ") for row in rows):
        game, name = setting.split("`")[1], name.strip("`")
        options = next(p.options for p in GAMES[game].presets if setting.endswith(p.name))
        analysis = ANALYSES[game]
        both = analysis.figures(options), analysis.casual.figures(options)
        assert [best, casual] == [analysis.measures[name].text(each[name]) for each in both]


def test_the_python_examples_run():
    failed, tried = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert (failed, tried > 1) == (0, True)


def test_the_command_prints_what_is_shown():
    command, output = re.search(r"(?s)```console\n\$ webgame (.+?)\n(.*?)```", TEXT).groups()
    assert CliRunner().invoke(main, shlex.split(command)).stdout == output


def test_the_model_of_23_has_the_stated_constants():
    table = TEXT.split("| Trait")[1].split("\n\n")[0]
    stated = re.findall(r"(?m)^\| `(\S+)` \| (-?\d\.\d\d) \|", table.replace("−", "-"))
    assert {trait: float(cost) for trait, cost in stated} == WEIGHTS
    assert f"{PACE} × numbers + ease^−{POWER}" in TEXT


def test_a_fights_work_follows_the_stated_formula():
    opponent = "B1 R1 B2 R2 B3 R3 B4 R4 B5 R6"
    fight = setup("combat", weapon=["RRRBBB", "R 1x", "B 1x"], opponent=opponent)[1]
    assert work(fight) == (15 + 2 * 2**2 / 2) * (59_049 + 350 * 10)


@pytest.mark.parametrize(
    ("subject", "limits"),
    [
        (r"\bwork\b", [MAX_WORK]),
        ("chart", [MAX_CHART_WORK]),
        ("wait", [pool.MAX_WAITING["play"], pool.MAX_WAITING["lab"]]),
        ("queue.*meter|meter.*queue", [pool.MAX_PREPARED]),
        ("job", [f"{pool.DEADLINE:.0f} s"]),
        ("solvers", [f"{cache.SOLVER_BYTES >> 20} MB", f"{cache.RESULT_BYTES >> 20} MB"]),
    ],
)
def test_the_stated_limits_are_the_real_ones(subject, limits):
    """Some passage on the subject gives these numbers, one after the other, in any words."""
    numbers = (f"{limit:,}" if isinstance(limit, int) else limit for limit in limits)
    stated = r"\D+".join(rf"(?<![\d.,^]){number}(?![.,]?\d|%)" for number in numbers)
    passages = [" ".join(text.split()) for text in re.split(r"\n\n|\n(?=[|*-] )", TEXT)]
    assert any(re.search(subject, text, re.I) and re.search(stated, text) for text in passages)
