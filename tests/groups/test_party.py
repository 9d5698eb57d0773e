"""Party fights."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.site import View
from webgame.groups import challenges, membership, sheets
from webgame.groups.dashboard import pending_challenges
from webgame.groups.errors import Refused
from webgame.groups.model import Challenge
from webgame.groups.party import put_next, read_fight

OUTCOMES = {"win": ("", "Gold"), "clean": ("", "Crown"), "lose": ("", "-Sword")}


class Fight:
    def __init__(self, party, opponent="Ogre: B1 B2 R3", turns="order", order=()):
        self.party, order = party, [person.id for person in order]
        self.sent = party.send(
            "combat", title="Ogre", opponent=opponent, turns=turns, order=order, outcomes=OUTCOMES
        )

    @property
    def now(self):
        return self.party.gwen.reads(lambda tx: read_fight(tx, tx.find(Challenge, self.sent.id)))

    @property
    def standing(self):
        return " ".join(map(str, self.now.overview.targets))

    def turn(self, person, number=1):
        return person.attempt_at(self.sent, number)

    def skip(self, person):
        self.party.gwen.does(challenges.call_off_attempt, self.turn(person))


def test_each_turn_faces_what_the_last_left_with_that_members_own_sheet(party, dice):
    party.set_sheet(party.ann, hp=7, weapon=["Club: B"])
    cy, fight = party.join("Cy"), Fight(party, "Ogre: B1 R3", order=[party.bob, party.ann])
    with pytest.raises(Refused, match="It is Bob’s turn"):
        party.ann.move(fight.turn(party.ann))

    dice.face = 3
    assert party.bob.finish(fight.turn(party.bob)).attempt.status == "fought"
    assert (fight.standing, fight.now.news, party.bob.sheet.hp) == ("B1", "It is Ann’s turn.", 9)
    options = party.ann.look(fight.turn(party.ann)).progress.record.options
    assert (str(options.opponent), options.hp, str(*options.weapon)) == ("Ogre: B1", 7, "Club: B")

    dice.face = 1
    party.ann.finish(fight.turn(party.ann))
    assert party.log()[-3:] == [
        "Bob struck 1 of 2 targets in “Ogre”.",
        "Ann struck the last target in “Ogre”.",
        "The party won “Ogre”.",
    ]
    assert [turn.status for turn in fight.now.turns] == ["fought", "won", "unplayed"]
    assert {person.sheet.items for person in (party.ann, party.bob, cy)} == {("Gold",)}
    assert (fight.standing, cy.reads(pending_challenges)) == ("", [])
    with pytest.raises(Refused, match="won this fight"):
        party.gwen.does(challenges.grant_retry, fight.sent.id, party.bob.id)


def test_a_win_in_one_turn_is_clean_and_the_skipped_get_nothing(party, dice):
    fight = Fight(party, "R6")
    fight.skip(party.ann)
    party.bob.finish(fight.turn(party.bob))
    assert (party.ann.sheet.items, party.bob.sheet.items) == ((), ("Crown",))


def test_the_party_loses_when_nobody_is_left_and_another_turn_reopens_the_fight(party, dice):
    fight = Fight(party, "B1")
    for person in (party.ann, party.bob):
        person.finish(fight.turn(person))
    assert party.log()[-1] == "The party lost “Ogre”: nobody is left to try."
    assert party.ann.history() == [("game", "−1 hit point"), ("outcome", "− Sword (RB)")]

    party.gwen.does(challenges.grant_retry, fight.sent.id, party.ann.id)
    dice.face = 1
    party.ann.finish(fight.turn(party.ann, 2))
    assert (fight.now.news, party.bob.sheet.items) == ("The party has won.", ("Gold",))
    assert len(party.bob.sheet.weapon) == 1


@pytest.mark.parametrize("how", ["skipped", "down", "removed", "leaves"])
def test_the_fight_ends_however_its_last_member_drops_out(party, dice, how):
    fight = Fight(party)
    if how == "down":
        party.deal(party.bob, "-10 hp")
    party.ann.finish(fight.turn(party.ann))
    if how == "skipped":
        fight.skip(party.bob)
    elif how != "down":
        (party.gwen if how == "removed" else party.bob).does(membership.remove, party.bob.id)
    assert fight.now.news == "The party has lost."
    assert party.ann.sheet.weapon == ()


def test_damage_dealt_by_mistake_loses_no_fight(party):
    fight = Fight(party)
    first, _ = party.deal(None, "-20 hp")
    assert fight.now.news == "Everyone still to fight is down."
    party.gwen.does(sheets.undo_line, first.id)
    assert (fight.now.news, len(party.ann.sheet.weapon)) == ("It is Ann’s turn.", 1)


def test_a_fight_that_is_called_off_is_not_lost(party, dice):
    fight = Fight(party)
    party.ann.finish(fight.turn(party.ann))
    party.gwen.does(challenges.withdraw, fight.sent.id)
    assert (fight.now.news, len(party.ann.sheet.weapon)) == ("It was called off.", 1)


def test_someone_who_is_down_is_passed_by_until_healed(party):
    party.deal(party.ann, "-10 hp")
    fight = Fight(party)
    assert fight.now.news == "It is Bob’s turn."
    party.deal(party.ann, "+1 hp")
    assert fight.now.news == "It is Ann’s turn."
    party.gwen.does(put_next, fight.turn(party.bob))
    assert fight.now.news == "It is Bob’s turn."


def test_a_turn_that_is_broken_off_keeps_its_strikes_and_spends_its_gear(party, dice):
    party.set_sheet(party.ann, weapon=["Grenade: RRR 1x A"])
    fight, dice.face = Fight(party), 3
    party.ann.move(fight.turn(party.ann), "w0 roll")
    party.ann.move(fight.turn(party.ann), "xR3")
    assert (fight.standing, fight.now.news) == ("B1 B2", "Ann is fighting.")
    party.deal(party.ann, "Rope")
    fight.skip(party.ann)

    assert (fight.standing, fight.now.news) == ("B1 B2", "It is Bob’s turn.")
    assert party.ann.history()[1:] == [("game", "− Grenade (RRR 1x A)"), ("gift", "+ Rope")]
    with pytest.raises(Refused, match="skipped"):
        party.ann.move(fight.turn(party.ann))


def test_of_those_who_step_up_at_once_one_fights(party):
    people = [party.ann, party.bob, party.join("Cy")]
    fight = Fight(party, turns="ready")

    def step_up(person):
        with suppress(Refused):
            return person.move(fight.turn(person), "w0 roll")

    with ThreadPoolExecutor(3) as pool:
        assert len(list(filter(None, pool.map(step_up, people)))) == 1


def test_a_form_drawn_before_another_members_turn_is_stale(party, dice):
    fight = Fight(party, turns="ready")
    stamp, dice.face = party.bob.look(fight.turn(party.bob)).progress.stamp, 1
    party.ann.finish(fight.turn(party.ann))
    assert party.bob.look(fight.turn(party.bob)).progress.stamp != stamp


def test_a_party_fight_that_makes_no_sense_is_refused(party):
    for game_id, parts in [("lockpick", {}), ("combat", {"same_dice": True})]:
        with pytest.raises(ValueError, match="turns: "):
            party.plan(game_id, turns="order", **parts)
    party.deal(None, "-10 hp")
    with pytest.raises(Refused, match="Heal someone"):
        Fight(party)


def test_no_screen_calls_a_turn_a_win_or_mends_the_opponent_between_turns(evening, dice):
    gwen, dice.face = evening.gwen, 1
    gwen.send("combat", opponent="B1 B1 B2", **{"send.turns": "order"})
    url = evening.ann.follow(".called a").play_out().soup.form["action"]
    tv = gwen.open("/tv").words("textarea[readonly]")
    screens = [View.visit(gwen.client, page) for page in (url, f"{url}/replay", tv)]
    for screen in (*screens, gwen.follow("[id^=more-]")):
        assert screen.words(".verdict") == "Driven back"
    figures = [
        view.soup.select_one("#foe") for view in (screens[0], evening.bob.follow(".called a"))
    ]
    assert figures[0] == figures[1]
    assert figures[0]["class"] == ["wounds-2"]


def test_the_last_to_fight_learns_what_became_of_the_party(evening, dice):
    written = {"send.turns": "order", "send.text.lose": "It laughs.", "send.effects.lose": "-2 hp"}
    evening.gwen.send("combat", opponent="B1", **written)
    first, last = (one.follow(".called a").play_out() for one in (evening.ann, evening.bob))
    assert [view.words("a.primary") for view in (first, last)] == [
        "Back to the party",
        "The party has lost",
    ]
    page = View.visit(evening.bob.client, last.soup.form["action"])
    assert "It laughs. −2 hit points" in " ".join(
        page.soup.select_one("#aftermath").stripped_strings
    )
    assert "It laughs." in evening.ann.open().text


def test_the_tv_turns_at_once_to_the_next_fighter(evening, dice, clock):
    evening.gwen.send("combat", opponent="B1", **{"send.turns": "order"})
    evening.ann.follow(".called a").play_out()
    tv = evening.device().client
    shown = View.visit(tv, evening.gwen.open("/tv").words("textarea[readonly]"))
    clock.now += 2
    evening.bob.follow(".called a").press("w0 roll")
    poll = shown.soup.select_one("[data-poll]")["data-poll"]
    assert View.visit(tv, poll).words(".tv-game > header bdi") == "Bob"
