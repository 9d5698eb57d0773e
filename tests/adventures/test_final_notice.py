"""What the shipped story promises. The manual's figures come from many more runs than these."""

import json
import re
from dataclasses import replace
from itertools import pairwise
from random import Random
from statistics import fmean, median

import pytest

from tests.adventures.stories import FINAL_NOTICE as STORY
from tests.adventures.stories import FIXTURES
from tests.adventures.test_pages import load
from tests.site import View
from webgame.adventures.balance import PLAYERS, play_runs
from webgame.adventures.bots import GoodPlayer, odds_of
from webgame.adventures.engine import Engine
from webgame.adventures.saves import Save
from webgame.adventures.stakes import FATAL, choice_stakes
from webgame.rules.game import Degree
from webgame.rules.games import GAMES

ENGINE = Engine(STORY, b"")
OLD_SAVES = json.loads((FIXTURES / "final-notice-saves-1.json").read_text("utf-8"))
FLOORS = {"lift": 29} | {
    name: int(found[1])
    for name, scene in STORY.scenes.items()
    if (found := re.match(r"Floor (\d+)", scene.title))
}


@pytest.fixture(scope="module")
def runs():
    return list(play_runs(STORY, runs=100, seed=1))


@pytest.fixture(scope="module")
def steps():
    """Every step of some whole runs: who played, the run before it, and the run after it."""
    return [
        (player.name, *step)
        for seed in range(40)
        for character in STORY.characters
        for player in PLAYERS
        for step in pairwise(
            played_on(player(ENGINE, Random(seed)), ENGINE.begin(character, f"{seed}{character}"))
        )
    ]


def played_on(player, run):
    yield run
    while run.place in STORY.scenes:
        yield (run := player.play(run) if run.progress else player.act(run))


def choices_of(game):
    return [c for c in STORY.choices if c.challenge and c.challenge.game.id == game]


def find(scene, words):
    return next(choice for choice in STORY.scenes[scene].choices if words in choice.text)


def standing_at(scene, character, **sheet):
    run = ENGINE.begin(character, "seed")
    return replace(run, trail=(scene,), sheet=replace(run.sheet, **sheet))


def open_choices(run):
    return [offer.choice for offer in ENGINE.offers(run) if not offer.lacking]


def rises(trail):
    return all(a < b for a, b in pairwise(FLOORS[name] for name in trail if name in FLOORS))


def test_it_has_enough_of_everything():
    weapons = {w for c in STORY.choices for w in c.win.effects.weapon}
    weapons |= {w for character in STORY.characters.values() for w in character.sheet.weapon}
    opponents = {c.challenge.given.get("opponent") for c in STORY.choices if c.challenge} - {None}
    assert len(STORY.characters) == 3
    assert len(STORY.scenes) >= 35
    assert len(STORY.endings) >= 3
    assert len(opponents) >= 10
    assert len(weapons) >= 8
    assert all(any(getattr(w, tag) for w in weapons) for tag in ("consumable", "area", "ammo"))


@pytest.mark.slow
@pytest.mark.parametrize("character", STORY.characters)
def test_good_play_wins_55_to_80_percent_and_random_play_25_points_less(runs, character):
    good, random = (
        fmean(run.victory for run in runs if (run.character, run.player) == (character, player))
        for player in ("good", "random")
    )
    assert 0.55 <= good <= 0.80
    assert random <= good - 0.25


@pytest.mark.slow
def test_runs_end_differ_and_see_about_a_third_of_the_scenes(runs):
    good = [run for run in runs if run.player == "good"]
    assert all(run.ending for run in runs)
    assert len({run.scenes for run in good}) > 0.95 * len(good)
    assert 0.28 < fmean(len(run.scenes) for run in good) / len(STORY.scenes) < 0.38


@pytest.mark.slow
def test_most_runs_meet_every_game_and_few_meet_one_twice_running(runs):
    good = [run.games for run in runs if run.player == "good"]
    assert fmean(set(games) >= set(GAMES) for games in good) > 0.6
    assert fmean(a == b for games in good for a, b in pairwise(games)) < 0.1


def test_check_has_no_warning():
    assert STORY.warnings == ()


def test_every_fight_tells_a_wounded_win_from_a_kill():
    for fight in choices_of("combat"):
        texts = {fight.outcome_at(degree).text for degree in fight.challenge.game.degrees}
        assert len(texts - {""}) == 3, fight.text


def test_all_that_can_kill_has_a_text_for_the_dead():
    safe = [c.win for c in STORY.choices if not c.challenge and c.needs.hp > -c.win.effects.hp > 0]
    wounds = [o for o in STORY.outcomes if o.effects.hp < 0 and o not in safe]
    assert len(wounds) > 50
    assert [o.text for o in wounds if o.fatal in ("", o.text)] == []


def test_no_challenge_kills_for_winning_it():
    wins = [c.outcome_at(d) for c in STORY.choices if c.challenge for d in Degree if d.won]
    assert all(win.effects.hp >= 0 for win in wins)


def test_a_right_call_of_no_solution_costs_nothing_and_decides_no_ending():
    for choice in choices_of("23"):
        if choice.challenge.given["unsolvable"] == "lose":
            near, sheet = choice.outcome_at(Degree.NEAR), STORY.characters["wren"].sheet
            assert near != choice.lose, choice.text
            assert near.effects.on(sheet).hp == sheet.hp, choice.text
            assert near.go == choice.win.go not in STORY.endings, choice.text


def test_most_trials_have_pushes():
    assert fmean("pushes" in trial.challenge.given for trial in choices_of("mutantor")) > 0.8


def test_only_a_gun_shoots_the_hinges_off():
    shoot = find("mailvan", "Shoot")
    assert shoot in open_choices(standing_at("mailvan", "wren"))
    assert shoot not in open_choices(standing_at("mailvan", "moth"))


def test_no_choice_gives_a_mutation_to_one_who_has_it():
    """Any trial may give any mutation, so it is not enough for each to have one source."""
    for name in STORY.scenes:
        run = standing_at(name, "moth", mutations=(2, 3, 4, 5, 6))
        assert not any(o.effects.mutations for c in open_choices(run) for o in c.outcomes.values())


def test_a_secret_choice_warns_when_it_would_kill():
    for name, scene in STORY.scenes.items():
        for choice in (choice for choice in scene.choices if choice.secret):
            run = standing_at(name, "wren", hp=-choice.win.effects.hp)
            assert choice_stakes(STORY, run, choice)[0].changes == [FATAL]


def test_letting_the_shadow_stay_shows_all_that_it_takes():
    run, choice = standing_at("shadows", "wren"), find("shadows", "Let it stay")
    (stake,) = choice_stakes(STORY, run, choice)
    after = ENGINE.choose(run, choice.key).sheet
    assert (after.hp, after.max_hp) == (run.sheet.hp - 2, run.sheet.max_hp - 2)
    assert [str(c) for c in stake.changes if not c.gained] == ["−2 hit points", "−2 max hit points"]


@pytest.mark.slow
def test_the_climb_only_goes_up(steps):
    trails = [after.trail for _, _, after in steps]
    assert set(FLOORS) <= {name for trail in trails for name in trail}
    assert all(map(rises, trails))


@pytest.mark.slow
def test_no_run_is_sold_or_told_what_it_has(steps):
    for _, run, _ in steps:
        sheet = run.sheet
        for gains in (o.effects for c in open_choices(run) for o in c.outcomes.values()):
            where = run.place, gains
            assert not {"reading", "tariff"} & set(gains.marks) & set(run.marks), where
            assert not {"lanyard", "ticket", "egg"} & set(gains.items) & set(sheet.items), where
            assert not {w for w in gains.weapon if not w.consumable} & set(sheet.weapon), where


@pytest.mark.slow
def test_the_dead_read_a_text_that_was_written_for_them(steps):
    deaths = [after for _, _, after in steps if not after.sheet.hp]
    told = {STORY.texts[key] for run in deaths for key in run.report.texts}
    assert all(run.report.texts for run in deaths)
    assert len(told) > 30
    assert told <= {outcome.death_text for outcome in STORY.outcomes}


@pytest.mark.slow
def test_the_late_fights_that_good_play_takes_are_in_doubt(steps):
    records = [
        run.progress.record
        for player, run, _ in steps
        if player == "good" and run.progress and "reception" in run.trail
    ]
    chances = [odds_of(r.game, r.options).chance for r in records if r.game.id == "combat"]
    assert len(chances) > 30
    assert 0.6 < median(chances) < 0.88
    assert fmean(chance >= 0.955 for chance in chances) < 0.25


@pytest.mark.parametrize("where", OLD_SAVES)
def test_a_save_from_the_first_release_of_the_story_goes_on(client, where):
    data = json.dumps(OLD_SAVES[where]).encode()
    run = Save.read(data).run
    assert ENGINE.reconcile(run) == (run, "")
    for seed in range(3):
        *_, end = played_on(GoodPlayer(ENGINE, Random(seed)), run)
        assert end.place in STORY.endings
        assert rises(end.trail[len(run.trail) - 1 :])

    view = load(View.visit(client, "/adventures/final-notice"), data)
    assert view.soup.select("[data-game]" if run.progress else f"[data-scene={run.place}]")
