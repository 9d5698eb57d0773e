"""Sheets change only by entries, which apply to the sheet as it then stands."""

import pytest

from webgame.groups import challenges, free_roller, limits, links, sheets
from webgame.groups.characters import READY_MADE
from webgame.groups.errors import Forbidden, Refused
from webgame.groups.log import read_log
from webgame.groups.model import Cause, LogLine

OGRE = "Ogre: R5 R5 R5 R5 R1"
"""It deals 21 damage to dice that land on 6."""


def fight(party, person, opponent=OGRE):
    challenge = party.send("combat", to=person, title="The ogre", opponent=opponent)
    return challenge, person.attempt_at(challenge)


def test_a_form_left_open_brings_back_no_grenade_ammo_or_hit_point(party, dice):
    weapons = ["Grenade: RRR 1x A", "Pistol: RR .45"]
    party.set_sheet(party.ann, hp=30, max_hp=30, weapon=weapons, ammo=[".45 x2"])
    shown = party.ann.member
    party.ann.finish(fight(party, party.ann)[1])
    typed = {"weapon": [*weapons, "Knife: BB"], "ammo": [".45 x2", "shells"], "hp": 29}
    party.gwen.does(sheets.edit, party.ann.id, shown.sheet_json, {**shown.sheet.plain, **typed})

    plain = party.ann.sheet.plain
    assert (plain["weapon"], plain["ammo"]) == (["Pistol: RR .45", "Knife: BB"], [".45", "shells"])
    assert plain["hp"] == 30 - 21 - 1
    assert party.ann.history()[1:] == [
        ("game", "−21 hit points, − Grenade (RRR 1x A), − .45 ammo"),
        ("edit", "−1 hit point, + Knife (BB), + shells ammo"),
    ]


def test_a_form_that_is_sent_again_adds_only_what_is_new_in_it(party):
    party.deal(party.ann, "-7 hp")
    shown, ticket = party.ann.member, links.new_ticket()

    def save(**typed):
        typed = {**shown.sheet.plain, "hp": 10, **typed}
        party.gwen.does(sheets.edit, party.ann.id, shown.sheet_json, typed, ticket)

    save()
    party.deal(party.ann, "-8 hp")
    save()
    save(skill=2)
    assert (party.ann.sheet.hp, party.ann.sheet.skill) == (2, 2)


def test_a_change_during_a_fight_waits_for_its_result(party, dice):
    party.deal(party.ann, "-7 hp")
    attempt = fight(party, party.ann)[1]
    party.ann.move(attempt, "w0 roll")
    party.deal(party.ann, "+7 hp", Cause.HEALING)
    assert (party.ann.sheet.hp, party.ann.entries[-1].state) == (3, "held")

    assert party.ann.finish(attempt).attempt.headline == "Slain"
    assert party.ann.history()[1:] == [("game", "−3 hit points"), ("healing", "+7 hit points")]
    assert party.log()[-2:] == [
        "Ann lost “The ogre”: Slain.",
        "After the fight, Ann gets what waited for its end: +7 hit points.",
    ]
    assert party.ann.sheet.hp == 7


def test_a_line_of_the_log_lists_together_only_those_who_had_the_same_change(party, dice):
    cy, di = party.join("Cy"), party.join("Di")
    party.deal(di, "-9 hp")
    attempt = fight(party, party.ann, "Rat: B1")[1]
    party.ann.move(attempt, "w0")
    line = party.deal(None, "-2 hp")[0].line
    party.gwen.does(challenges.call_off_attempt, attempt)

    (row,) = cy.does(lambda tx: read_log(tx, tx.store.members(tx.group.id), 1, line + 1))
    assert {
        (entry.shown.hp, entry.waited): sorted(member.nickname for member in members)
        for entry, members in row.changes
    } == {(-2, False): ["Bob", "Cy"], (-2, True): ["Ann"], (-1, False): ["Di"]}


@pytest.mark.parametrize("how", ["withdraw", "delete", "call_off_attempt"])
def test_a_held_change_is_applied_however_the_fight_ends(party, how):
    challenge, attempt = fight(party, party.ann)
    party.ann.move(attempt, "w0")
    party.deal(party.ann, "Rope")
    assert party.ann.sheet.items == ()
    party.gwen.does(getattr(challenges, how), attempt if "attempt" in how else challenge.id)
    assert party.ann.sheet.items == ("Rope",)


def test_a_held_change_can_be_undone_and_so_can_a_held_undo(party, dice):
    (gift,) = party.deal(party.ann, "Rope")
    attempt = fight(party, party.ann)[1]
    party.ann.move(attempt, "w0")
    party.gwen.does(sheets.undo_entry, party.deal(party.ann, "Key")[0].id)
    party.gwen.does(sheets.undo_entry, gift.id)
    party.gwen.does(sheets.undo_entry, party.ann.entries[-1].id)
    party.ann.finish(attempt)
    assert party.ann.sheet.items == ("Rope",)
    party.gwen.does(sheets.undo_entry, gift.id)
    assert party.ann.sheet.items == ()


def test_a_game_without_hit_points_holds_nothing_back(party):
    party.ann.move(party.ann.attempt_at(party.send("lockpick")))
    party.deal(party.ann, "-2 hp")
    assert party.ann.sheet.hp == 8


def test_what_a_deleted_challenge_cost_stays_on_record_and_can_be_undone(party, dice):
    before = party.ann.sheet
    challenge, attempt = fight(party, party.ann)
    party.ann.finish(attempt)
    party.gwen.does(challenges.delete, challenge.id)
    entry = party.ann.entries[-1]
    assert (entry.about, entry.applied.hp) == ("The ogre", -10)

    party.gwen.does(sheets.undo_entry, entry.id)
    assert party.ann.sheet == before
    for done in (entry, party.ann.entries[0]):
        with pytest.raises(Refused, match="nothing to undo"):
            party.gwen.does(sheets.undo_entry, done.id)


def test_one_undo_gives_each_of_the_party_what_they_really_lost(party):
    party.deal(party.ann, "-8 hp")
    challenge, attempt = fight(party, party.bob)
    party.bob.move(attempt, "w0")
    first, _ = party.deal(None, "-5 hp", Cause.DAMAGE)
    party.gwen.does(challenges.withdraw, challenge.id)
    assert [p.sheet.hp for p in (party.ann, party.bob, party.gwen)] == [0, 5, 10]
    party.gwen.does(sheets.undo_line, first.id)
    assert [p.sheet.hp for p in (party.ann, party.bob)] == [2, 10]
    assert party.log()[-1] == "Gwen undid a change to 2 sheets."


def test_amounts_add_up_and_are_undone_as_amounts(party):
    for gift in ("50 gold, Rope", "1,000 Gold", "-1 gold"):
        party.deal(party.ann, gift)
    (cost,) = party.deal(party.ann, "-49 gold")
    party.deal(party.ann, "-990 gold")
    assert party.ann.sheet.items == ("Rope", "10 gold")
    party.gwen.does(sheets.undo_entry, cost.id)
    assert party.ann.sheet.items == ("Rope", "59 gold")
    party.deal(party.ann, "-60 gold")
    assert party.ann.sheet.items == ("Rope",)


def test_healing_is_not_wasted_on_the_unhurt(party):
    party.deal(party.ann, "Medkit: +6 hp")
    with pytest.raises(Refused, match="unhurt"):
        party.ann.does(sheets.use_item, "Medkit: +6 hp")


def test_entries_outlive_the_log(party, monkeypatch):
    monkeypatch.setattr(limits, "LOG_LINES", 2)
    (first,) = party.deal(party.ann, "Rope")
    for _ in range(3):
        party.deal(party.bob, "-1 hp")
    lines = party.gwen.reads(lambda tx: tx.store.numbered(LogLine, tx.group.id))
    assert first.line < lines[0].number
    party.gwen.does(sheets.undo_entry, first.id)
    assert party.ann.history() == [("gift", "+ Rope"), ("undo", "− Rope")]


def test_a_gift_that_changes_nothing_or_does_not_fit_is_refused(party):
    party.deal(party.bob, "Rope x12")
    for person, gift, cause in [(party.ann, "+1 hp", "nothing"), (None, "Key", "Bob cannot carry")]:
        with pytest.raises(Refused, match=cause):
            party.deal(person, gift)
    assert party.ann.history() == []


def test_members_make_their_own_character_and_use_items_until_the_sheets_are_locked(party):
    scientist = next(one.options for one in READY_MADE if one.name == "Scientist")
    party.ann.does(sheets.edit, party.ann.id, "", scientist.plain)
    assert party.ann.sheet == scientist
    with pytest.raises(Forbidden):
        party.ann.does(sheets.edit, party.bob.id, "", scientist.plain)

    party.deal(party.ann, "-8 hp, Rope")
    party.ann.does(sheets.use_item, "Medkit: +6 hp")
    assert (party.ann.sheet.hp, party.ann.sheet.items) == (7, ("Rope",))
    with pytest.raises(Refused, match="You have no"):
        party.ann.does(sheets.use_item, "Medkit: +6 hp")

    party.gwen.does(sheets.set_lock, True)
    for action in [(sheets.use_item, "Rope"), (sheets.edit, party.ann.id, "", scientist.plain)]:
        with pytest.raises(Forbidden, match="locked"):
            party.ann.does(*action)


def test_an_item_cannot_be_used_in_the_middle_of_a_fight(party):
    party.deal(party.ann, "Medkit: +6 hp")
    party.ann.move(fight(party, party.ann)[1], "w0")
    with pytest.raises(Refused, match="Finish your fight"):
        party.ann.does(sheets.use_item, "Medkit: +6 hp")


def test_a_members_own_changes_have_a_daily_limit(party, clock, monkeypatch):
    monkeypatch.setattr(limits, "OWN_CHANGES", 2)
    party.ann.does(sheets.edit, party.ann.id, "", {"hp": 5})
    with pytest.raises(Refused, match="the limit"):
        party.ann.does(sheets.edit, party.ann.id, "", {"hp": 6})
    party.deal(party.ann, "Rope")
    clock.now += 24 * 3600
    party.ann.does(sheets.edit, party.ann.id, "", {"hp": 6})


def test_a_mutation_from_a_free_roll_is_an_entry(party, dice):
    dice.face = 4
    party.ann.move(free_roller.blank(party.ann.member).id, "roll")
    assert party.ann.history() == [("game", "+ mutation 4")]


def test_the_outcome_of_the_degree_takes_the_place_of_the_wins(party, dice):
    outcomes = {"win": ("", "Rope"), "costly": ("You limp on.", "Key"), "lose": ("", "-Sword")}
    party.deal(party.bob, "-9 hp")
    party.deal(cy := party.join("Cy"), "Pistol: RR")
    challenge = party.send("combat", opponent="R6", outcomes=outcomes)
    for person, weapon in [(party.ann, "fists"), (party.bob, "fists"), (cy, "w1")]:
        person.move(person.attempt_at(challenge), weapon)
        person.finish(person.attempt_at(challenge))
    assert [person.history()[-1] for person in (party.ann, party.bob, cy)] == [
        ("outcome", "+ Key"),
        ("outcome", "− Sword (RB)"),
        ("outcome", "+ Rope"),
    ]
