"""Pushes in a group's challenges, and the upgrade that brings them to its daily."""

from functools import partial

import pytest

from tests.games import played
from tests.groups.party import Party
from webgame.groups import daily, reviews
from webgame.groups.comparison import Turn, side_by_side
from webgame.groups.errors import Forbidden
from webgame.groups.model import AttemptStage
from webgame.rules.schedule import daily_options


def options_of(person):
    return person.look(person.round("mutantor")).progress.record.options


def test_a_day_begun_before_an_upgrade_is_the_same_for_every_member(
    groups, clock, monkeypatch, solvers
):
    clock.set("2027-06-09T12:00Z")
    party, untouched = Party(groups), Party(groups)
    with monkeypatch.context() as before_the_upgrade:
        before_the_upgrade.setattr(daily, "daily_options", partial(daily_options, table_day=1))
        party.ann.move(party.ann.round("mutantor"))
        old = options_of(party.ann)
    untouched.ann.move(untouched.ann.round("lockpick"))
    assert old.pushes == 0 < options_of(untouched.bob).pushes

    ann, bob = (one.finish(one.round("mutantor")) for one in (party.ann, party.bob))
    assert ann.attempt.record == bob.attempt.record
    assert options_of(party.join("Cat")) == old
    solvers.solver(ann.attempt.game, old)
    reviews.review_ended(groups, party.ann.credentials, solvers)
    assert party.bob.look(bob.attempt.id).attempt.stage == AttemptStage.DONE

    clock.set("2027-06-10T12:00Z")
    assert options_of(party.ann).pushes > 0


def test_members_on_the_same_dice_get_the_same_rolls_whether_they_push_or_not(party):
    challenge = party.send("mutantor", same_dice=True, rolls=6, target=300, pushes=5)
    anns, bobs = party.ann.attempt_at(challenge), party.bob.attempt_at(challenge)
    loaded = party.ann.move(anns)
    while not loaded.attempt.over:
        loaded = party.ann.move(anns, next(reversed(loaded.progress.record.state.pushes), None))
    with pytest.raises(Forbidden):
        party.bob.look(anns)
    pushing, keeping = loaded.progress.record, party.bob.finish(bobs).progress.record
    assert pushing.state.pushes_spent > keeping.state.pushes_spent == 0
    rows = side_by_side(pushing, keeping)
    assert len(rows) == 6
    assert all(ann.roll == bob.roll for ann, bob in rows)


def test_a_push_is_told_in_the_row_of_its_roll():
    ((turn,),) = side_by_side(played("mutantor", "625 p23 64", pushes=1))
    assert turn == Turn((6, 2, 5), ["push the 2 and 5, holding 6", "re-roll to 6 and 4"])


def test_a_challenge_too_large_for_odds_is_sent_and_played(party):
    challenge = party.send("mutantor", rolls=20, target=30, pushes=5)
    assert party.ann.finish(party.ann.attempt_at(challenge)).attempt.outcome


def test_the_game_master_sees_odds_with_pushes_or_why_there_are_none(evening):
    assert "57%" in evening.gwen.open("/send/mutantor?target=30&pushes=3").words(".prospects")
    large = evening.gwen.open("/send/mutantor?rolls=20&pushes=3")
    assert large.status == 200
    assert "can still be played" in large.words(".prospects")
