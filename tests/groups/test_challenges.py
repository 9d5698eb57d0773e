import pytest

from tests.errors import raises_in
from webgame.groups import challenges, free_roller, limits, membership
from webgame.groups.attempts import UnplayableChallenge
from webgame.groups.dashboard import pending_challenges, read_dashboard
from webgame.groups.errors import Forbidden, Missing, Refused
from webgame.rules.errors import BadOption, IllegalMove

LONG_LOCK = {"columns": 4}
"""Eight dice, so that two attempts are alike by chance once in 1.7 million."""
ARMY = "Army: R1 R1 R1 R1 R1 R1 R1 R1 R1 R1"


def dice(loaded):
    return [record.step for record in loaded.progress.record.history() if record.just_rolled]


def test_a_challenge_goes_to_one_member_or_to_all_the_players(party):
    party.send(title="For Ann", to=party.ann)
    party.send(title="For all")
    titles = [
        [call.challenge.title for call in person.reads(pending_challenges)]
        for person in (party.gwen, party.ann, party.bob)
    ]
    assert titles == [[], ["For Ann", "For all"], ["For all"]]


@pytest.mark.parametrize("same_dice", [False, True])
def test_members_get_dice_of_their_own_unless_same_dice_is_ticked(party, same_dice):
    challenge = party.send(same_dice=same_dice, **LONG_LOCK)
    anns, bobs = (dice(p.finish(p.attempt_at(challenge))) for p in (party.ann, party.bob))
    assert (anns == bobs) == same_dice


def test_anyone_without_the_same_dice_still_to_play_can_watch(party):
    own = party.ann.move(party.ann.attempt_at(party.send())).attempt
    assert party.bob.look(own.id).attempt == own
    party.ann.finish(own.id)

    challenge = party.send(same_dice=True, title="The twin doors")
    shared = party.ann.finish(party.ann.attempt_at(challenge)).attempt
    assert party.gwen.look(shared.id).attempt == shared
    assert party.log()[-1] == f"Ann {shared.outcome} “The twin doors”."
    with pytest.raises(Forbidden):
        party.bob.look(shared.id)
    party.bob.finish(party.bob.attempt_at(challenge))
    assert party.bob.look(shared.id).attempt == shared


def test_the_log_does_not_say_an_outcome_twice(party):
    party.set_sheet(party.ann, hp=99, max_hp=99, weapon="B")
    fight = party.send("combat", title="The drone", opponent="R1")
    party.ann.finish(party.ann.attempt_at(fight))
    assert party.log()[-1] == "Ann won “The drone”, but wounded."


def test_watching_gives_no_right_to_move(party):
    attempt = party.ann.attempt_at(party.send())
    for person in (party.bob, party.gwen):
        with pytest.raises(Forbidden, match="another member"):
            person.move(attempt, "roll")


def test_a_retry_has_new_dice_and_follows_a_finished_attempt(party, monkeypatch):
    challenge = party.send(same_dice=True, **LONG_LOCK)
    with pytest.raises(Refused, match="no finished attempt"):
        party.gwen.does(challenges.grant_retry, challenge.id, party.ann.id)
    first = party.ann.finish(party.ann.attempt_at(challenge))
    party.gwen.does(challenges.grant_retry, challenge.id, party.ann.id)
    with pytest.raises(Refused):
        party.gwen.does(challenges.grant_retry, challenge.id, party.ann.id)

    second = party.ann.finish(party.ann.attempt_at(challenge, 2))
    assert dice(second) != dice(first)
    assert party.bob.look(second.attempt.id).attempt == second.attempt
    monkeypatch.setattr(limits, "TRIES", 2)
    with pytest.raises(Refused, match="at most 2 tries"):
        party.gwen.does(challenges.grant_retry, challenge.id, party.ann.id)


def test_a_challenge_takes_skills_from_the_sheet_and_not_from_the_form(party):
    party.set_sheet(party.ann, skill=3, science=1)
    lock = party.ann.attempt_at(party.send(tolerance=10, skill=9))
    assert party.ann.finish(lock).progress.record.options.margin == 40

    puzzle = party.ann.attempt_at(party.send("23"))
    party.ann.move(puzzle, "roll")
    party.ann.move(puzzle, "hint")
    with pytest.raises(IllegalMove, match="no hint"):
        party.ann.move(puzzle, "hint")


def test_wounds_and_spent_gear_go_onto_the_sheet_and_into_the_next_challenge(party):
    party.set_sheet(party.ann, hp=40, max_hp=40, weapon=["Flare: R 1x .12"], ammo=[".12 x2"])
    first, second = (party.ann.attempt_at(party.send("combat", opponent=ARMY)) for _ in "12")
    damage = party.ann.finish(first).progress.record.result.detail["damage"]
    sheet = party.ann.member.sheet
    assert damage >= 9
    assert (sheet.hp, sheet.weapon, sheet.ammo) == (40 - damage, (), (".12",))
    assert party.ann.look(second).progress.record.options.hp == 40 - damage


def test_a_member_who_is_down_cannot_fight_until_healed(party):
    party.set_sheet(party.ann, hp=0)
    fight = party.ann.attempt_at(party.send("combat"))
    with pytest.raises(UnplayableChallenge, match="Ann"):
        party.ann.look(fight)
    party.set_sheet(party.ann, hp=5)
    assert party.ann.look(fight).open


def test_a_member_plays_one_challenge_at_a_time(party):
    first, second = (party.ann.attempt_at(party.send(title=title)) for title in "AB")
    party.ann.move(second)
    with pytest.raises(Refused, match="Finish “B” first"):
        party.ann.move(first)
    party.ann.finish(second)
    party.ann.move(first)


def test_a_form_drawn_from_an_older_sheet_is_stale(party):
    fight = party.ann.attempt_at(party.send("combat"))
    stamp = party.ann.look(fight).progress.stamp
    party.set_sheet(party.ann, weapon=["Grenade: RRR 1x A"])
    assert party.ann.look(fight).progress.stamp != stamp


def test_calling_a_challenge_off_keeps_its_results(party):
    played, untouched = party.send(title="Played"), party.send(title="Untouched")
    party.ann.finish(party.ann.attempt_at(played))
    party.bob.move(party.bob.attempt_at(played))
    for challenge in (played, untouched):
        party.gwen.does(challenges.withdraw, challenge.id)
    (contest,) = party.bob.reads(read_dashboard).challenge_results
    assert [entry.member.nickname for entry in contest.entries] == ["Ann"]
    with pytest.raises(Missing):
        party.bob.move(party.bob.attempt_at(played))

    party.gwen.does(challenges.delete, played.id)
    assert party.bob.reads(read_dashboard).challenge_results == []
    assert any("“Played”:" in line for line in party.log())


def test_challenges_have_caps(party, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_CHALLENGES", 1)
    monkeypatch.setattr(limits, "CHALLENGES", 2)
    first = party.send(to=party.ann)
    with pytest.raises(Refused, match="open at once"):
        party.send()
    party.ann.finish(party.ann.attempt_at(first))
    party.send()
    with pytest.raises(Refused, match="keeps at most 2"):
        party.send()


def test_a_challenge_that_cannot_be_played_is_not_sent(party):
    with raises_in("tolerance", BadOption):
        party.send(tolerance="lots")
    for person in (party.ann, party.bob):
        party.gwen.does(membership.remove, person.id)
    with raises_in("to", Refused):
        party.send()
    assert party.gwen.reads(read_dashboard).challenge_results == []


def test_every_free_roll_is_logged_and_uses_the_sheets_mutations(party):
    free = free_roller.blank(party.ann.member).id
    plain = party.ann.move(free, "roll").progress.record.state.scored[0]
    assert f"{plain.call} {plain.score}." in party.log()[-1]
    assert party.ann.member.sheet.mutations == plain.after

    party.set_sheet(party.ann, mutations="2,3,4,5,6")
    while not (state := party.ann.move(free, "roll").progress.record.state).moves:
        pass
    assert state.mutations == (2, 3, 4, 5, 6)
    with pytest.raises(Refused, match="Keep this roll"):
        party.ann.move(free, f"{state.moves[0]} roll")
    kept = party.ann.move(free, state.moves[0]).progress.record.state.scored[0]
    assert kept.landed == state.landed
    assert party.log()[-1].startswith("Ann rolled {}, {} and {}".format(*kept.landed))


def test_a_mutation_from_a_free_roll_goes_onto_the_sheet(party, monkeypatch):
    monkeypatch.setattr("webgame.rules.record.keyed_source", lambda *_: lambda bound: 3)
    party.ann.move(free_roller.blank(party.ann.member).id, "roll")
    assert party.ann.member.sheet.mutations == (4,)
    assert party.log()[-1] == "Ann rolled 4, 4 and 4: MUTANT! 12. The 4 mutates."


def test_a_challenge_with_nothing_to_win_is_one_roll(party):
    attempt = party.ann.attempt_at(party.send("mutantor", mode="free", title="Perception"))
    party.ann.finish(attempt)
    assert party.log()[-1].startswith("Ann rolled for “Perception”: ")
    with pytest.raises(Refused, match="over"):
        party.ann.move(attempt, "roll")
