"""The path from an action to the next position, with no web app around it."""

from dataclasses import replace

import pytest

from tests.games import played
from tests.solvers import build_solver
from webgame.odds.errors import Busy
from webgame.play.actions import Action, Transition, apply, next_games
from webgame.play.progress import Policy, Progress

SERVER_DICE = Policy(b"key", "solo")
OWN_DICE = replace(SERVER_DICE, own_dice=True)


def at(game, steps="", **options):
    return Progress(played(game, steps, **options), "seed")


def act(progress, kind, value="", typed=None, policy=SERVER_DICE):
    return apply(progress, Action(kind, progress.stamp, value, typed), policy)


def refusal(transition):
    """The notice's code, if nothing changed."""
    assert transition.after == transition.before
    return transition.notice.code


def test_a_form_from_an_earlier_position_is_stale_and_one_with_no_stamp_is_refused():
    rolled = at("lockpick", "61")
    moved = act(rolled, "move", "a6").after
    assert refusal(apply(moved, Action("move", rolled.stamp, "b1"), SERVER_DICE)) == "stale"
    assert refusal(apply(moved, Action("move", None, "b1"), SERVER_DICE)) == "refused"


def test_a_resent_move_is_passed_over_in_silence_only_if_it_was_the_last_and_rolled_nothing():
    def resend(first, now):
        return apply(now, Action("move", first.stamp, "a6", resent=True), SERVER_DICE)

    rolled = at("lockpick", "61")
    once = act(rolled, "move", "a6").after
    twice = act(once, "move", "b1").after
    assert resend(rolled, rolled).after == once
    assert resend(rolled, once) == Transition.unchanged(once)
    assert refusal(resend(rolled, twice)) == "stale"
    assert refusal(resend(twice, act(twice, "move", "roll").after)) == "stale"


@pytest.mark.parametrize(
    ("kind", "value", "typed", "code"),
    [
        ("move", "=", "3*6+4-1", "try-again"),
        ("move", "z9", "3*6", "refused"),
        ("undo", "", None, "refused"),
        ("advise", "", None, "refused"),
        ("new", "", None, "refused"),
        ("cheat", "", None, "refused"),
    ],
)
def test_a_refusal_has_a_code_and_keeps_what_was_typed(kind, value, typed, code):
    transition = act(at("23", "3641"), kind, value, typed)
    assert (refusal(transition), transition.typed) == (code, typed or "")


@pytest.fixture
def fight():
    """A fight that is over, and a policy under which another may follow."""
    ended = at("combat", "w0 66 dR 6 dR")
    return ended, replace(SERVER_DICE, origin=ended.record.options)


def test_the_next_game_is_chosen_by_its_index_and_by_nothing_else(fight):
    ended, policy = fight
    offered = next_games(ended, policy)
    assert len({setup.options for setup in offered}) > 1
    for index, setup in enumerate(offered):
        assert act(ended, "again", str(index), policy=policy).after.record.options == setup.options
    for value in ("", "-1", str(len(offered)), offered[0].name):
        assert refusal(act(ended, "again", value, policy=policy)) == "refused"
    assert refusal(act(ended, "again", "0", policy=SERVER_DICE)) == "refused"
    assert refusal(act(at("combat"), "again", "0", policy=policy)) == "refused"


def test_undo_leads_back_to_the_last_game_until_the_first_roll(fight):
    ended, policy = fight
    fresh = act(ended, "again", "0", policy=policy).after
    back = act(fresh, "undo", policy=policy)
    assert back.after == replace(ended, revision=fresh.revision + 1)
    assert not back.finished
    begun = act(fresh, "move", "w0 roll", policy=policy).after
    assert refusal(act(begun, "undo", policy=policy)) == "refused"


def test_a_game_is_finished_by_one_action_only():
    last = act(at("23", "3641"), "move", "giveup")
    assert last.finished
    assert not act(last.after, "resume").finished


def test_a_typed_roll_is_offered_again_and_replaced_with_the_moves_made_on_it():
    rolled = act(at("lockpick"), "move", "roll", "61", OWN_DICE).after
    moved = act(rolled, "move", "a6", policy=OWN_DICE).after
    asked = act(moved, "correct", policy=OWN_DICE)
    assert (asked.correcting, asked.typed, asked.changed) == (True, "6 1", False)
    slip = act(moved, "correct", typed="67", policy=OWN_DICE)
    assert (refusal(slip), slip.correcting, slip.typed) == ("refused", True, "67")
    assert not act(moved, "correct", typed="61", policy=OWN_DICE).changed
    corrected = act(moved, "correct", typed="62", policy=OWN_DICE)
    assert (corrected.after.record.text, corrected.rolled) == (played("lockpick", "62").text, True)


def test_the_servers_roll_cannot_be_corrected():
    rolled = act(at("lockpick"), "move", "roll").after
    tried = act(rolled, "correct", typed="11", policy=OWN_DICE)
    assert (refusal(tried), tried.correcting) == ("refused", False)


def test_advice_aims_at_the_best_move_and_saves_nothing():
    advised = act(at("lockpick", "44"), "advise", policy=replace(SERVER_DICE, solver=build_solver))
    assert (advised.advice[0].move, advised.after.aim, advised.changed) == ("a4", "a4", False)


def test_a_busy_solver_is_told_from_a_refusal():
    def busy(game, options):
        raise Busy("Later.")

    policy = replace(SERVER_DICE, solver=busy)
    assert refusal(act(at("lockpick", "44"), "advise", policy=policy)) == "busy"
