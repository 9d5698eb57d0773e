import io
from concurrent.futures import ThreadPoolExecutor
from zoneinfo import available_timezones

import pytest

from tests.errors import raises_in
from tests.groups.party import KEY, Party, Person
from webgame.groups import limits, links, membership
from webgame.groups.dashboard import read_dashboard
from webgame.groups.errors import Missing, Outsider, Refused
from webgame.groups.model import Challenge, Group, Member
from webgame.groups.names import read_group_name, read_nickname, read_title
from webgame.groups.time_zones import read_zone, zones_by_region
from webgame.rules.errors import Unreadable
from webgame.storage import snapshot


def test_every_entry_in_the_list_is_a_time_zone():
    listed = [zone for zones in zones_by_region().values() for zone in zones]
    assert {"Europe/London", "Asia/Kolkata", "America/Argentina/Buenos_Aires"} < set(listed)
    assert [read_zone(zone) for zone in listed] == listed
    assert set(listed) <= available_timezones()


@pytest.mark.parametrize("zone", ["UTC", "Asia/Calcutta", "Etc/GMT+5", "US/Eastern"])
def test_any_zone_that_a_browser_reports_or_a_group_has_stored_is_taken(zone):
    assert read_zone(zone) == zone


@pytest.mark.parametrize(
    "typed",
    ["Europe/Londn", "Birmingham", "UTC+2", "PST", "EST", "../../etc/passwd", "localtime", ""],
)
def test_an_unknown_time_zone_is_refused_in_its_field(typed):
    with pytest.raises(Unreadable) as refused:
        read_zone(typed)
    assert refused.value.field == "zone"


@pytest.mark.parametrize("typed", ["", "  ", "\u200b", "\u3164", "\u0301", "a\0b", "x" * 41])
def test_a_nickname_must_be_short_and_visible(typed):
    with pytest.raises(Unreadable):
        read_nickname(typed)


def test_names_keep_their_letters_and_lose_marks_that_would_reorder_a_page():
    assert read_nickname("  Zoe\u0308 \n 🎲\u202e") == "Zoë 🎲"
    assert (
        read_title("木曜日の夜に集まる荒野の冒険者たちの会")
        == "木曜日の夜に集まる荒野の冒険者たちの会"
    )


@pytest.mark.parametrize("letter", ["x", "Ж", "木", "🎲"])
@pytest.mark.parametrize(
    ("read", "most"), [(read_nickname, 40), (read_group_name, 120), (read_title, 120)]
)
def test_a_name_is_measured_in_characters(read, most, letter):
    assert read(letter * most) == letter * most
    with pytest.raises(Unreadable, match=f"Cut 2 characters: there is room for {most}"):
        read(letter * (most + 2))


def test_nobody_can_take_a_nickname_that_looks_like_another(party):
    for twin in ("ann", " ANN ", "A\u200dnn", "Ａｎｎ", "A nn"):
        with raises_in("nickname", Refused):
            party.join(twin)
    with raises_in("nickname", Refused):
        party.bob.does(membership.rename, "gwen")
    party.bob.does(membership.rename, "BOB")
    assert party.log()[-1] == "BOB used to be Bob."


def test_a_form_sent_twice_makes_one_group_and_one_member(groups):
    ticket = links.new_ticket()
    first, again = (membership.create_group(groups, "Us", "UTC", "Gwen", ticket) for _ in "12")
    assert first == again

    gwen = Person(groups, first)
    door = groups, first.group_id, gwen.reads(lambda visit: links.invitation(KEY, visit.group))
    ticket = links.new_ticket()
    ann, again = (membership.join(*door, "Ann", ticket) for _ in "12")
    assert ann == again
    gwen.does(membership.renew_link, ann.id)
    with pytest.raises(Refused, match="used already"):
        membership.join(*door, "Ann", ticket)


def test_a_replaced_invitation_stops_working_and_members_stay(party):
    party.gwen.does(membership.replace_invitation)
    with pytest.raises(Missing, match="replaced"):
        party.join("Cy")
    party.group = party.ann.reads(lambda visit: visit.group)
    assert party.join("Cy").member.nickname == "Cy"


def test_a_new_private_link_ends_the_old_one_and_signs_every_device_out(party, groups):
    old = links.private_link(KEY, party.ann.member)
    assert membership.holder_of(groups, party.group.id, party.ann.id, old)[1].nickname == "Ann"

    renewed = party.gwen.does(membership.renew_link, party.ann.id)

    with pytest.raises(Missing):
        membership.holder_of(groups, party.group.id, party.ann.id, old)
    with pytest.raises(Outsider):
        party.ann.reads(read_dashboard)
    new = links.private_link(KEY, renewed)
    assert membership.holder_of(groups, party.group.id, party.ann.id, new)[1] == renewed
    assert party.log()[-1] == "Gwen issued a new private link to Ann."


def test_a_secret_opens_only_its_own_door(party, groups):
    other, anns = Party(groups), links.private_link(KEY, party.ann.member)
    invitation = links.invitation(KEY, party.group)
    for group, member, secret in [
        (party.group, party.gwen, anns),
        (other.group, party.ann, anns),
        (party.group, party.gwen, invitation),
    ]:
        with pytest.raises(Missing):
            membership.holder_of(groups, group.id, member.id, secret)
    with pytest.raises(Missing):
        membership.join(groups, other.group.id, invitation, "Cy")


def test_nothing_in_the_database_opens_a_door(party, groups):
    dumped = io.BytesIO()
    snapshot.dump(groups.database, dumped)
    text = dumped.getvalue().decode()
    assert party.group.nonce in text
    assert KEY.decode() not in text
    assert links.invitation(KEY, party.group) not in text
    assert links.private_link(KEY, party.gwen.member) not in text
    with pytest.raises(Missing):
        membership.invited_to(groups, party.group.id, links.invitation(b"", party.group))


def test_links_are_derived_as_in_version_1():
    group, member = Group("g", "", "UTC", "n", 0), Member("m", "g", "", False, "n", "", 0)
    assert links.invitation(KEY, group) == "rjvze5o2uyiiayfr4cdjimmy"
    assert links.private_link(KEY, member) == "4rkhuqmd23zz6hz37c2s7xr7"


def test_a_removed_members_rows_are_deleted(party, groups):
    party.ann.finish(party.ann.round("23"))
    party.gwen.does(membership.remove, party.ann.id)
    with pytest.raises(Outsider):
        party.ann.reads(read_dashboard)
    dumped = io.BytesIO()
    snapshot.dump(groups.database, dumped)
    assert party.ann.id.encode() not in dumped.getvalue()


def test_a_member_can_leave_but_the_game_master_cannot(party):
    party.bob.does(membership.remove, party.bob.id)
    with pytest.raises(Refused, match="cannot leave"):
        party.gwen.does(membership.remove, party.gwen.id)
    assert [m.nickname for m in party.ann.reads(read_dashboard).members] == ["Gwen", "Ann"]


def test_deleting_a_group_takes_its_name_and_leaves_no_row(party, groups):
    party.ann.finish(party.ann.attempt_at(party.send()))
    with raises_in("confirm", Refused):
        party.gwen.does(membership.delete_group, "Friday night")
    assert snapshot.holdings(groups.database)
    party.gwen.does(membership.delete_group, "thursday NIGHT")
    assert not snapshot.holdings(groups.database)


def successes(function, arguments):
    def succeeds(argument):
        try:
            return bool(function(argument))
        except Refused:
            return False

    with ThreadPoolExecutor(len(arguments)) as pool:
        return sum(pool.map(succeeds, arguments))


def test_racing_joins_cannot_pass_the_cap_or_share_a_nickname(party, monkeypatch):
    assert successes(party.join, ["Cy"] * 6) == 1
    monkeypatch.setattr(limits, "MEMBERS", 6)
    assert successes(party.join, list("DEFGHI")) == 2


def test_racing_founders_cannot_pass_the_cap_on_groups(groups, monkeypatch):
    monkeypatch.setattr(limits, "GROUPS", 2)
    assert (
        successes(lambda name: membership.create_group(groups, name, "UTC", "G"), list("ABCDEF"))
        == 2
    )


def test_the_log_keeps_its_latest_lines(party, monkeypatch):
    monkeypatch.setattr(limits, "LOG_LINES", 2)
    party.join("Cy")
    assert party.log() == ["Bob joined the table.", "Cy joined the table."]


@pytest.mark.parametrize("by", ["gwen", "ann"], ids=["removed", "leaves"])
def test_a_challenge_goes_with_its_last_recipient(party, by):
    party.ann.finish(party.ann.attempt_at(party.send(to=party.ann, title="Finished")))
    party.send(to=party.ann, title="Waiting")
    party.send(title="Shared")
    getattr(party, by).does(membership.remove, party.ann.id)
    assert [
        contest.challenge.title for contest in party.gwen.reads(read_dashboard).challenge_results
    ] == ["Shared"]
    party.gwen.does(membership.remove, party.bob.id)
    assert party.gwen.reads(lambda visit: visit.store.count(Challenge, visit.group.id)) == 0
