from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.adventures.stories import FINAL_NOTICE, MILL, choose, edited, narrator_of, played
from tests.solvers import SOLVERS, build_solver
from webgame.adventures.balance import play_run
from webgame.adventures.bots import RandomPlayer
from webgame.adventures.challenge_odds import challenge_odds, reviewed
from webgame.adventures.effects import Effects
from webgame.adventures.engine import Engine
from webgame.adventures.format.problems import BrokenAdventure
from webgame.adventures.run import Run
from webgame.adventures.stakes import outcome_changes
from webgame.play.effects import changes
from webgame.play.sheet import Sheet
from webgame.rules.errors import IllegalMove
from webgame.rules.gear.notation import read_weapon

mill = narrator_of(MILL)
ZOE = mill.begin("zoe", "seed")


def lock(run, top, bottom):
    steps = [s for a, b, x, y in zip(top, bottom, "abc", "def") for s in (a + b, x + a, y + b)]  # noqa: B905
    return played(choose(mill, run, "Pick the lock"), *steps[:-1])


def told(run):
    return [mill.adventure.texts[key] for key in run.report.texts]


def test_lock_skill_widens_the_tolerance():
    assert mill.leave_challenge(lock(ZOE, "161", "111")).report.won
    assert not mill.leave_challenge(lock(mill.begin("ox", "seed"), "161", "111")).report.won


def test_science_gives_that_many_hints():
    run = played(choose(mill, ZOE, "Count"), "1466")
    progress = run.progress.tap("hint", mill.policy(run))
    with pytest.raises(IllegalMove, match="no hint"):
        progress.tap("hint", mill.policy(run))


def test_failure_moves_the_story_on_at_a_price():
    run = mill.leave_challenge(lock(ZOE, "666", "111"))
    assert run.place in ("stones", "store")
    assert told(run) == ["You break a window."]
    found = changes(run.report.before, run.sheet, mill.adventure.item_name)
    assert list(map(str, found)) == ["−2 hit points", "− .45 ammo", "− Bread"]


def test_wounds_spent_ammo_and_thrown_grenades_stay_spent():
    steps = "w1", "166", "xB1", "w0", "66", "dR", "6", "dR"
    run = mill.leave_challenge(played(choose(mill, ZOE, "Fight"), *steps))
    assert run.sheet.hp == 6
    assert [weapon.name for weapon in run.sheet.weapon] == ["Pistol", "Flail"]
    assert run.sheet.ammo == (".45", ".45")  # One was fired, and one found.


def test_a_lost_fight_is_death():
    run = replace(ZOE, sheet=ZOE.sheet.changed(hp=3))
    run = mill.leave_challenge(played(choose(mill, run, "Fight"), "fists", "6", "dB"))
    assert (run.place, told(run), mill.offers(run)) == ("death", ["You join it."], [])


def test_an_effect_that_takes_the_last_hit_point_is_death_too():
    assert choose(mill, choose(mill, ZOE, "Shoot"), "Jump").place == "death"


@pytest.mark.parametrize(
    ("steps", "sheet", "texts"),
    [
        (["112", "114"], {"hp": 2, "mutations": "none"}, ["An eel."]),
        (["111", "666"], {"max_hp": 10, "mutations": "3,5,6"}, ["A scream."]),
        (["333", "k666"], {"science": 2, "mutations": "3,5"}, ["A glory."]),
    ],
)
def test_each_call_of_a_trial_has_the_effect_that_the_adventure_gives_it(steps, sheet, texts):
    run = mill.leave_challenge(played(choose(mill, ZOE, "Swim"), *steps))
    assert (run.sheet, told(run)) == (ZOE.sheet.changed(**sheet), texts)


def test_a_choice_says_what_the_character_lacks_and_cannot_be_taken():
    ox = mill.begin("ox", "seed")
    needs = "1 lock skill, 1 science, .45 ammo ×2 and mutation 3 or 4"
    with pytest.raises(IllegalMove, match=needs):
        choose(mill, ox, "Shoot")
    assert choose(mill, ZOE, "Shoot").sheet.ammo == ()


def test_marks_and_characters_decide_which_choices_and_asides_exist():
    loft = replace(ZOE, trail=("loft",))
    assert mill.offers(loft)[0].choice.text == "Threaten him"
    assert mill.offers(replace(loft, marks=("quiet",)))[0].choice.text == "Creep up on him"
    assert mill.passages(ZOE)[1:] == ["You grew up here."]
    assert mill.passages(mill.begin("ox", "seed"))[1:] == []


def test_the_stakes_show_a_price_a_reward_or_death_unless_they_are_secret():
    def stakes(run, words, side):
        (choice,) = [offer.choice for offer in mill.offers(run) if words in offer.choice.text]
        return list(
            map(
                str,
                outcome_changes(
                    mill.adventure, run, run.sheet, getattr(choice, side), choice.secret
                ),
            )
        )

    assert stakes(ZOE, "Pick", "win") == ["+1 lock skill", "+ Iron key", "may matter later"]
    assert stakes(replace(ZOE, sheet=ZOE.sheet.changed(hp=2)), "Pick", "lose") == ["death"]
    assert stakes(replace(ZOE, trail=("loft",)), "Threaten", "win") == ["victory"]
    assert stakes(replace(ZOE, trail=("loft",)), "Jump", "win") == []


def test_an_item_is_used_up_and_never_in_a_challenge():
    run = mill.use(ZOE, "bread")
    assert (run.sheet.hp, run.sheet.items, run.place) == (11, (), "yard")
    for unable in run, choose(mill, ZOE, "Fight"):
        with pytest.raises(IllegalMove):
            mill.use(unable, "bread")


def test_a_challenge_cannot_be_left_unfinished():
    run = choose(mill, ZOE, "Fight")
    assert mill.offers(run) == []
    with pytest.raises(IllegalMove, match="Finish"):
        mill.leave_challenge(run)


def test_a_full_pack_loses_its_weakest_weapon_and_says_so():
    sheet = Sheet.read({"weapon": ["RRR", "B", "RRB", "RBB", "BBB", "RRRR"]})
    gift = Effects(weapon=(read_weapon("RR"),))
    assert gift.overfills(sheet)
    assert gift.on(sheet).plain["weapon"] == ["RRR", "RRB", "RBB", "BBB", "RRRR", "RR"]


def test_a_deck_deals_different_scenes_avoiding_the_game_just_played_and_then_leads_on():
    def rooms(seed, last_game):
        run = played(choose(mill, mill.begin("zoe", seed), "Count"), "1466", "giveup")
        run = (
            mill.leave_challenge(run)
            if last_game == "23"
            else mill.leave_challenge(lock(mill.begin("zoe", seed), "111", "111"))
        )
        return choose(mill, choose(mill, run, "Go on"), "Go on").trail[1:]

    assert len({rooms(str(seed), "23") for seed in range(60)}) == 6
    after_a_lock = {rooms(str(seed), "lockpick") for seed in range(20)}
    assert after_a_lock == {("stones", "store", "loft"), ("store", "stones", "loft")}


def test_luck_and_choices_add_up_to_the_result_less_the_odds_shown():
    run = lock(ZOE, "666", "111")
    record = run.progress.record
    odds = challenge_odds(record.game, record.options, SOLVERS)
    total = mill.leave_challenge(
        run, reviewed(build_solver(record.game, record.options), record)
    ).total
    assert odds.chance == pytest.approx(2461 / 3888)
    assert total.luck + total.choices == pytest.approx(-odds.chance, abs=0.002)
    assert (total.played, total.won, total.reviewed) == (1, 0, 1)


def test_a_run_on_an_unedited_adventure_needs_no_mending():
    run = choose(mill, ZOE, "Fight")
    assert mill.reconcile(run) == (run, "")


def test_a_challenge_outlives_new_wording_order_and_options():
    run = lock(ZOE, "161", "111")
    new = narrator_of(MILL, ("Pick the lock", "Pick it"), ("tolerance = 30", "tolerance = 1"))
    assert new.reconcile(run) == (run, "")
    assert new.leave_challenge(run).report.won


@pytest.mark.parametrize(
    ("swap", "place", "notice"),
    [
        (("loft", "attic"), "yard", "back at an earlier one"),
        (("zoe", "chloe"), "loft", "you go on as Zoë"),
    ],
)
def test_a_run_outlives_the_loss_of_its_scene_or_character(swap, place, notice):
    run = choose(mill, ZOE, "Shoot")
    mended, said = narrator_of(MILL, swap).reconcile(run)
    assert (mended.place, mended.sheet) == (place, run.sheet)
    assert notice in said


def test_a_run_outlives_the_loss_of_its_challenge():
    new = narrator_of(MILL, ("game = 23, target = 17", 'game = "lockpick"'))
    mended, said = new.reconcile(choose(mill, ZOE, "Count"))
    assert "choose again" in said
    assert len(new.offers(mended)) == 5


TWO_LOCKS = edited(
    MILL,
    ("game = 23, target = 17", 'game = "lockpick"'),
    ('text = "Pick the lock"', 'text = "Pick the lock"\nspend = "bread"'),
)


def test_a_reworded_challenge_is_told_from_another_of_its_game():
    run = Run.load(choose(narrator_of(TWO_LOCKS), ZOE, "Pick the lock").dump())
    new = narrator_of(TWO_LOCKS, ("Pick the lock", "Pick it"))
    assert (new.reconcile(run), new.current_choice(run).text) == ((run, ""), "Pick it")


@pytest.mark.parametrize("swap", [('"lockpick", tolerance = 30', "23"), ("yard", "court")])
def test_a_challenge_that_is_gone_gives_back_its_price_and_is_not_swapped_for_another(swap):
    run = Run.load(choose(narrator_of(TWO_LOCKS), ZOE, "Pick the lock").dump())
    assert run.sheet != ZOE.sheet
    mended, said = narrator_of(TWO_LOCKS, swap).reconcile(run)
    assert (mended.progress, mended.sheet) == (None, ZOE.sheet)
    assert "edited" in said


def test_a_run_outlives_a_wholly_different_story():
    other = Engine(FINAL_NOTICE, b"key")
    run, said = other.reconcile(choose(mill, ZOE, "Fight"))
    assert (run.place, run.sheet, other.usable(run)) == ("notice", ZOE.sheet, [])
    assert "edited" in said


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sampled_from([*FINAL_NOTICE.characters]), st.randoms(use_true_random=True))
def test_any_taps_lead_to_an_ending_and_every_step_can_be_stored(character, rng):
    engine = Engine(FINAL_NOTICE, b"key")
    run = engine.begin(character, str(rng.getrandbits(32)))
    run = replace(run, sheet=run.sheet.changed(hp=99, max_hp=99))  # So that it sees the end.
    player = RandomPlayer(engine, rng)
    for _ in range(60):
        assert Run.load(run.dump()).dump() == run.dump()
        if run.progress:
            run = player.play(run)
        elif run.place in FINAL_NOTICE.scenes:
            run = player.act(run)
    assert run.place in FINAL_NOTICE.endings


@pytest.mark.slow
def test_whatever_passes_the_check_never_gets_stuck():
    """Generates tangles of scenes, and plays those that are accepted."""
    rng, accepted = Random(1), 0
    places = ["a", "b", "c", "d", "deck", "end"]
    extras = ["", "", 'challenge.game = "lockpick",', "then.hp = -4,", 'spend = "key",']
    for number in range(400):
        text = 'format = 1\ntitle = "T"\nstart = "a"\ncharacters.x.items = "key"\nitems.key = {}\n'
        text += 'endings.end = { text = "E", victory = true }\n'
        text += f'decks.deck = {{ scenes = ["c", "d"], draw = 2, go = "{rng.choice(places)}" }}\n'
        kinds = extras[: 4 + number % 2]
        for name in "abcd":
            choices = [
                f'{{ {rng.choice(kinds)} text = "C", go = "{rng.choice(places)}" }}'
                for _ in range(rng.randint(1, 3))
            ]
            text += f'scenes.{name} = {{ text = "S", choices = [{", ".join(choices)}] }}\n'
        try:
            engine = narrator_of(text)
        except BrokenAdventure:
            continue
        accepted += 1
        for seed in "123":
            # There is always a choice to take, but the only way out may have needed the key.
            run = play_run(RandomPlayer(engine, rng), "x", seed)
            assert run.ending or "spend" in text, text
    assert accepted > 30
