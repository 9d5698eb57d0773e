import json
import re
from dataclasses import replace
from datetime import date
from fractions import Fraction
from functools import cache
from hashlib import sha256
from random import Random
from statistics import mean

import pytest

from tests.server import ROOT
from tests.solvers import build_solver
from webgame import odds
from webgame.odds.coach import best_move
from webgame.odds.games import has_solver
from webgame.rules.games import GAMES
from webgame.rules.schedule import daily_options, daily_task

MONDAY = date(2026, 3, 2).toordinal()
PINNED = json.loads((ROOT / "tests/fixtures/daily-1.json").read_text("utf-8"))

each_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def settings_of(game):
    return [game.options.read(t.options(row)) for t in game.daily_tables for row in t.rows]


@cache
def figure(game, options):
    figures = odds.figures(game.id, **options.plain)
    return figures.get("success") or figures["solvable"]


def obvious_play_can_slip(game, options):
    """Whether taking the first move can cost over a point of chance, after the best opening."""
    solver, random = build_solver(game, options), Random(1)
    opening = game.start(options)
    if opening.moves:
        opening = opening.after_move(best_move(solver, opening).move)
    for _ in range(200):
        state = opening
        while not state.result:
            if state.dice_wanted:
                state = state.after_roll(state.deal(random.randrange))
                continue
            before, state = state, state.after_move(state.moves[0])
            if solver.value(before).chance - solver.value(state).chance > Fraction(1, 100):
                return True
    return False


@pytest.mark.slow
@each_game
def test_ten_years_of_settings_are_as_they_were_released(game):
    names, first = PINNED["options"][game.id], date(2016, 12, 1).toordinal()
    rounds = [
        [daily_options(day, game, salt).plain[name] for name in names]
        for salt in ("", "k3v9x2m7qa")
        for day in range(first, first + 3650)
    ]
    assert sha256(json.dumps(rounds).encode()).hexdigest() == PINNED["digests"][game.id]


@each_game
def test_a_table_leaves_no_option_to_its_default_and_fills_whole_weeks(game):
    table = game.daily_tables[-1]
    assert {*table.always, *table.columns} == set(game.options.declared())
    assert len(table.rows) % 7 == 0
    assert len(set(table.rows)) == len(table.rows)


@each_game
def test_no_two_days_in_a_week_are_alike_and_every_setting_comes_up(game):
    years = [daily_options(day, game) for day in range(MONDAY, MONDAY + 730)]
    assert all(len(set(years[start : start + 7])) == 7 for start in range(723))
    assert set(years) == set(settings_of(game))


@each_game
def test_a_group_has_a_schedule_of_its_own(game):
    def month(salt):
        return tuple(daily_options(day, game, salt) for day in range(MONDAY, MONDAY + 30))

    assert len({month(""), month("one group"), month("another")}) == 3


@each_game
def test_every_setting_holds_a_real_risk_within_the_range_that_the_manual_gives(game):
    chances = [figure(game, options) for options in settings_of(game)]
    assert Fraction(1, 3) < min(chances) < max(chances) < Fraction(9, 10)
    manual = (ROOT / "docs/daily.md").read_text("utf-8")
    stated = re.search(rf"^\| {re.escape(game.name)} \|.*?(\d+)% to (\d+)%", manual, re.MULTILINE)
    assert [int(stated[1]), int(stated[2])] == [round(100 * f(chances)) for f in (min, max)]


@each_game
def test_the_week_gets_harder_from_monday_to_sunday(game):
    for table in game.daily_tables:
        weekdays = [
            mean({figure(game, daily_options(day, game, "", table.first_day)) for day in days})
            for days in (range(first, first + 364, 7) for first in range(MONDAY, MONDAY + 7))
        ]
        assert weekdays == sorted(weekdays, reverse=True)


@each_game
def test_every_setting_holds_a_real_decision(game):
    for options in settings_of(game):
        if has_solver(game, options):
            assert obvious_play_can_slip(game, options), options
        else:
            rolled = game.start(options).after_roll((1, 2, 3, 4))
            assert "none" in rolled.moves
            assert rolled.after_move("none:wrong").result.outcome == "lost"


@each_game
def test_every_setting_can_be_said_in_a_line(game):
    tasks = {daily_task(day, game) for day in range(MONDAY, MONDAY + 365)}
    assert len(tasks) > 20
    assert all(len(task) < 50 and "-" not in task for task in tasks)


@each_game
def test_presets_and_other_games_play_no_part(game):
    assert daily_options(MONDAY, replace(game, presets=())) == daily_options(MONDAY, game)


def test_a_later_table_leaves_earlier_days_alone(monkeypatch):
    game, (table,) = GAMES["23"], GAMES["23"].daily_tables
    days = range(MONDAY - 30, MONDAY + 7)
    before = [daily_options(day, game).target for day in days]
    game = replace(game, daily_tables=[table, replace(table, first_day=MONDAY, rows=[(7,)] * 7)])
    upgraded = replace(game)  # Another object, which nothing has been cached for.
    assert [daily_options(day, upgraded).target for day in days] == before[:30] + [7] * 7


def test_a_game_with_no_table_plays_its_first_preset():
    fifth = replace(GAMES["lockpick"], daily_tables=(), presets=GAMES["lockpick"].presets[2:])
    assert daily_options(MONDAY, fifth).tolerance == 10
    assert daily_task(MONDAY, fifth) == fifth.pitch
