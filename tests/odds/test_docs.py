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
from webgame.odds import pool
from webgame.odds.combat.battle import MAX_WORK, work
from webgame.odds.combat.studies import MAX_CHART_WORK
from webgame.odds.games import ANALYSES

PAGE = Path(__file__).parents[2] / "docs/odds.md"
TEXT = PAGE.read_text("utf-8")
QUESTIONS = TEXT.partition("## A designer's questions")[2].partition("\n## ")[0]


def figure(corner, *headings):
    game, name = re.findall("`(.+?)`", corner)
    given = {}
    for option, value in re.findall(r"`(\w+)=(.+?)`", " ".join(headings)):
        given.setdefault(option, []).append(value)
    return ANALYSES[game].measures[name].text(odds.figures(game, **given)[name])


@pytest.mark.parametrize("table", re.findall(r"(?m)(?:^\|.*\n)+", QUESTIONS), ids=lambda t: t[2:24])
def test_every_figure_in_a_table_is_right(table):
    (corner, *columns), _, *rows = (line[2:-2].split(" | ") for line in table.splitlines())
    for heading, *cells in rows:
        assert cells == [figure(corner, heading, column) for column in columns], heading


def test_the_python_examples_run():
    assert doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8") == (0, 3)


def test_the_command_prints_what_is_shown():
    command, output = re.search(r"(?s)```console\n\$ webgame (.+?)\n(.*?)```", TEXT).groups()
    assert CliRunner().invoke(main, shlex.split(command)).stdout == output


def test_the_stated_limits_are_the_real_ones():
    opponent = "B1 R1 B2 R2 B3 R3 B4 R4 B5 R6"
    fight = setup("combat", weapon=["RRRBBB", "R 1x", "B 1x"], opponent=opponent)[1]
    assert work(fight) == (15 + 2 * 2**2 / 2) * (59_049 + 350 * 10)
    for stated in (
        f"at most\n{MAX_WORK:,}",
        f"add up to {MAX_CHART_WORK:,}",
        "{play} for players and {lab} for the lab".format(**pool.MAX_WAITING),
        f"up to {pool.MAX_PREPARED} for meters",
        f"| {pool.DEADLINE:.0f} s,",
        f"{pool.SOLVER_BYTES >> 20} MB of solvers and {pool.RESULT_BYTES >> 20} MB",
    ):
        assert stated in TEXT
