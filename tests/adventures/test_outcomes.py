"""Degrees, deaths, random offers, boosts and the score, on the frozen example of format 2."""

from collections import Counter
from dataclasses import replace

import pytest

from tests.adventures.stories import FAIR, MILL, choose, narrator_of, played
from webgame.adventures.format.problems import BrokenAdventure
from webgame.adventures.run import Run
from webgame.adventures.stakes import choice_stakes
from webgame.rules.errors import IllegalMove

fair = narrator_of(FAIR)
PIP = fair.begin("pip", "seed")


def having(**sheet):
    return replace(PIP, sheet=PIP.sheet.changed(**sheet))


def told(run, engine=fair):
    return [engine.adventure.texts[key] for key in run.report.texts]


def moved(run, steps):
    return fair.with_progress(run, played(run, *steps.split()).progress)


def lock(units, tens, run=PIP):
    """Picks the turnstile, with these top digits over 111."""
    steps = f"11 a1 d1 {tens}1 b{tens} e1 {units}1 c{units}"
    return fair.leave_challenge(moved(choose(fair, run, "turnstile"), steps))


def stakes(run, words, engine=fair):
    (choice,) = [offer.choice for offer in engine.offers(run) if words in offer.choice.text]
    found = choice_stakes(engine.adventure, run, choice)
    return {
        stake.label: ", ".join(map(str, stake.changes)) for stake in found if stake.worth_showing
    }


def offered(run):
    return [offer.choice.text for offer in fair.offers(run)]


@pytest.mark.parametrize(
    ("tens", "text", "place", "score"),
    [
        (2, "It purrs.", "prizes", 30),
        (3, "It turns.", "prizes", 10),
        (5, "It nearly turns.", "home", 0),  # It goes where `lose` does, and no score is below 0.
        (6, "You get away.", "home", 0),
    ],
)
def test_each_degree_has_its_own_outcome_or_else_that_of_a_win_or_a_loss(tens, text, place, score):
    run = lock(1, tens)
    assert (told(run), run.place, run.score) == ([text], place, score)


@pytest.mark.parametrize(
    ("hp", "steps", "text"),
    [
        (5, "w0 12 xB1B2", "Down it goes."),
        (5, "fists 6 dB", "You limp off."),
        (3, "fists 6 dB", "It keeps you."),
    ],
)
def test_a_fight_tells_a_kill_from_a_wounded_win_and_a_death(hp, steps, text):
    run = fair.leave_challenge(moved(choose(fair, having(hp=hp), "bear"), steps))
    assert told(run) == [text]


def test_a_choice_shows_the_stakes_of_each_degree_that_differs_and_can_happen():
    assert stakes(PIP, "turnstile") == {
        "Win, not a sound": "+30 points",
        "Win, with a clang": "+10 points",
        "Lose, a near thing": "victory, −5 points",
        "Lose, nowhere near": "victory",
    }
    assert list(stakes(PIP, "weight")) == ["Win", "Lose, a good call", "Lose, outwitted"]
    assert stakes(having(science=1), "weight")["Win, with help"] == "+5 points"


def test_a_trial_shows_that_it_can_cost_a_mutation():
    assert stakes(PIP, "train")["A triple with a mutant die"] == "− mutation 3"
    assert "A triple with a mutant die" not in stakes(having(mutations="none"), "train")


@pytest.mark.parametrize(
    ("then", "hp", "shown"),
    [
        ("then = { max_hp = -2 }", 9, "−2 hit points, −2 max hit points"),
        ("then = { max_hp = -2 }", 5, "−2 max hit points"),
        ('then = { weapon = "mallet" }', 5, "Mallet: you have one"),
        ("secret = true\nthen = { hp = -2 }", 2, "death"),
        ("secret = true\nthen = { hp = -2 }", 3, None),
    ],
)
def test_a_choice_hides_no_part_of_its_cost(then, hp, shown):
    engine = narrator_of(FAIR, ('then = { text = "Ding.", score = 1 }', then))
    assert stakes(having(hp=hp), "bell", engine).get("") == shown


def test_the_dead_read_no_survivors_text_and_gain_nothing():
    run = lock(1, 6, having(hp=3))
    assert (run.place, told(run), run.sheet) == ("death", [], PIP.sheet.changed(hp=0))


def test_the_dead_read_what_was_written_for_them():
    run = fair.use(having(hp=2), "egg")
    assert (run.place, told(run), run.sheet.mutations) == ("death", ["It hatches."], (3,))
    mill = narrator_of(MILL)
    jumped = choose(mill, choose(mill, mill.begin("zoe", "seed"), "Shoot"), "Jump")
    assert told(jumped, mill) == ["It is a long way down."]


def test_a_horror_wounds_as_it_is_rolled_and_the_one_that_kills_ends_the_run():
    wounded = moved(choose(fair, having(hp=4), "train"), "112")
    assert (wounded.place, fair.sheet_now(wounded).hp) == ("gate", 2)
    dead = moved(wounded, "151")
    assert (dead.place, dead.progress, told(dead)) == ("death", None, ["You shiver to pieces."])
    assert (dead.report.fatal_event, dead.report.fatal_dice) == ("horror", (1, 5, 1))
    assert (dead.total.played, dead.total.won) == (1, 0)
    assert Run.load(dead.dump()) == dead


def test_a_trial_that_reaches_its_target_on_the_fatal_roll_is_lost_but_its_record_stands():
    run = played(choose(fair, having(hp=2), "train"), "552", "456", "246", "114")
    assert run.progress.record.status == "won"
    for dead in fair.leave_challenge(run), fair.reconcile(run)[0]:
        assert (dead.place, dead.total.won, dead.score) == ("death", 0, 0)


def test_calls_count_in_the_order_in_which_they_were_rolled():
    healed_first = moved(choose(fair, having(hp=2), "train"), "333 k245 112")
    assert (healed_first.place, fair.sheet_now(healed_first).hp) == ("gate", 4)


def test_a_scene_offers_some_of_the_choices_that_are_open_each_as_often():
    runs = [choose(fair, fair.begin("pip", str(seed)), "bell") for seed in range(300)]
    assert {len(offered(run)) for run in runs} == {3}
    counts = Counter(text for run in runs for text in offered(run))
    assert counts.pop("Go home") == 300
    assert set(counts) == {"A charm", "A sling", "A hairpin"}
    assert all(170 < count < 230 for count in counts.values())


def test_an_offer_stands_whatever_the_player_does_and_nothing_else_can_be_taken():
    for seed in "abcdef":
        run = choose(fair, fair.begin("pip", seed), "bell")
        assert offered(fair.use(run, "bun")) == offered(Run.load(run.dump())) == offered(run)
        for choice in fair.adventure.scenes["prizes"].choices:
            if choice.text not in offered(run):
                with pytest.raises(IllegalMove):
                    fair.choose(run, choice.key)


@pytest.mark.parametrize("sheet", [{"weapon": "Sling: RR"}, {"skill": 2}])
def test_unless_hides_a_choice_from_a_character_with_any_of_its_things(sheet):
    run = choose(fair, having(**sheet), "bell")
    assert offered(run) == ["A charm", "A hairpin", "Go home"]


def test_a_choice_can_need_a_weapon_and_an_aside_a_score():
    with pytest.raises(IllegalMove, match="Mallet or Sling"):
        choose(fair, having(weapon="none"), "bell")
    home = replace(PIP, trail=("home",))
    assert [len(fair.passages(replace(home, score=score))) for score in (29, 30)] == [1, 2]


@pytest.mark.parametrize(
    ("charms", "pushes", "lasts"), [(0, 0, "triple"), (2, 2, "always"), (7, 5, "always")]
)
def test_boosts_add_up_within_an_options_range(charms, pushes, lasts):
    options = choose(fair, having(items=["charm"] * charms), "train").progress.record.options
    assert (options.pushes, options.lasts) == (pushes, lasts)


def test_a_boost_that_would_make_a_game_unplayable_is_passed_over():
    engine = narrator_of(FAIR, ('"mutantor", pushes = 1, lasts = "always"', '"23", target = 974'))
    assert choose(engine, having(items="charm"), "weight").progress.record.options.target == 23


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("costly = { text", "near = { text", "Match and eliminate never ends so"),
        ('"It keeps you."', '"It keeps you.", hp = 1', "To lose a fight is to die"),
        ('then = { text = "Ding."', 'clean = { text = "Ding."', "“challenge” is missing"),
        ('"It purrs."', '"It purrs.", go = "prises"', "Did you mean “prizes”"),
        ("offer = 2", "offer = 8", "8 at most"),
        ("pushes = 1,", "pushs = 1,", "Did you mean “pushes”"),
        ('pushes = 1, lasts = "always"', 'mode = "free"', "never won or lost"),
        (', pushes = 1, lasts = "always"', "", "Add an option to change"),
        ("score = 1 }", "score = 1001 }", "from -1000 to 1000"),
        ('weapon = ["mallet", "sling"]', 'weapon = "Axe: RB"', "Nothing gives the weapon"),
    ],
)
def test_a_mistake_in_a_new_key_is_one_problem_with_its_cause(old, new, cause):
    with pytest.raises(BrokenAdventure) as broken:
        narrator_of(FAIR, (old, new))
    (problem,) = broken.value.problems
    assert cause in problem.message


@pytest.mark.parametrize(("hp", "warned"), [(4, True), (5, False)])
def test_a_wounded_win_whose_price_could_then_kill_says_so(hp, warned):
    engine = narrator_of(FAIR, ('"You limp off."', '"You limp off.", hp = -1'))
    assert ("death" in stakes(having(hp=hp), "bear", engine)["Win, bloodied"]) == warned


def test_an_event_changes_only_hit_points_until_its_game_ends():
    engine = narrator_of(FAIR, ('pieces.", hp = -2', 'pieces.", hp = -2, mutations = "6"'))
    run = played(choose(engine, PIP, "train"), "112")
    assert engine.sheet_now(run) == PIP.sheet.changed(hp=3)
    assert engine.leave_challenge(played(run, "556", "556")).sheet.mutations == (3, 6)


def test_a_boost_moves_a_default_that_depends_on_it():
    engine = narrator_of(
        FAIR, ('"mutantor", pushes = 1, lasts = "always"', '"lockpick", operation = "add"')
    )
    assert choose(engine, having(items="charm"), "turnstile").progress.record.options.target == 777
