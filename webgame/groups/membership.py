"""Founding a group, getting into it, and the game master's say over who is in it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from webgame.groups import caps, links
from webgame.groups.errors import Missing, Outsider, Refused
from webgame.groups.hall import Hall, Visit
from webgame.groups.model import NOTICE, Group, Member, options_json
from webgame.groups.names import MAX_TYPED, likeness, read_group_name, read_nickname, read_zone
from webgame.groups.sheets import FIRST_SHEET
from webgame.rules.errors import quoted

_DEAD_INVITATION = "This invitation does not work, or has been replaced. Ask for the current one."
_DEAD_LINK = "This private link does not work, or has been replaced. Ask for a new one."


def found(hall: Hall, name: str, zone: str, nickname: str, ticket: str = "") -> Member:
    """Gives the game master. A double click sends one ticket twice, and makes one group."""
    (group_id,) = links.ids_for(hall.key, ticket, "group")
    name = read_group_name(name)
    group = Group(group_id, name, read_zone(zone), links.new_id(), int(hall.clock()))
    master = replace(_newcomer(hall, group, nickname, ticket), master=True)
    with hall.database.store("exclusive") as store:
        if store.get(Group, group.id):
            return _same_again(store.get(Member, master.id), master)
        if store.count_groups() >= caps.GROUPS:
            raise Refused(f"This server is full: it holds at most {caps.GROUPS} groups.")
        store.add(group)
        store.add(master)
        hall.admit(store, group, master).announce("founded the group.")
    return master


def invited_to(hall: Hall, group_id: str, secret: str) -> Group:
    with suppress(Outsider), hall.at_door(group_id, "read") as (_, group):
        if links.matches(secret, links.invitation(hall.key, group)):
            return group
    raise Missing(_DEAD_INVITATION)


def join(hall: Hall, group_id: str, secret: str, nickname: str, ticket: str = "") -> Member:
    invited = invited_to(hall, group_id, secret)
    member = _newcomer(hall, invited, nickname, ticket)
    with hall.at_door(group_id, "write") as (store, group):
        if group.nonce != invited.nonce:
            raise Missing(_DEAD_INVITATION)
        if earlier := store.get(Member, member.id):
            return _same_again(earlier, member)
        members = store.members(group.id)
        if len(members) >= caps.MEMBERS:
            raise Refused(f"This group is full: it holds at most {caps.MEMBERS} members.")
        _check_unused(member.nickname, members)
        store.add(member)
        hall.admit(store, group, member).announce("joined the table.")
    return member


def holder_of(hall: Hall, group_id: str, member_id: str, secret: str) -> tuple[Group, Member]:
    """Whose private link this is."""
    with suppress(Outsider), hall.at_door(group_id, "read") as (store, group):
        member = store.get(Member, member_id)
        here = member and member.group_id == group.id
        if member and here and links.matches(secret, links.private_link(hall.key, member)):
            return group, member
    raise Missing(_DEAD_LINK)


def rename(visit: Visit, nickname: str) -> None:
    others = [member for member in visit.store.members(visit.group.id) if member != visit.me]
    _check_unused(new := read_nickname(nickname), others)
    if new != visit.me.nickname:
        visit.store.change(visit.me, nickname=new)
        visit.announce(f"used to be {visit.me.nickname}.")


def renew_link(visit: Visit, member_id: str) -> Member:
    """Ends a member's private link, and signs out all their devices."""
    if member_id != visit.me.id:
        visit.require_master()
    member = visit.store.change(visit.find(Member, member_id), nonce=links.new_id())
    if member.id != visit.me.id:
        # The game master gets to see the new link, so the table must know.
        visit.announce(f"issued a new private link to {member.nickname}.")
    return member


def remove(visit: Visit, member_id: str) -> None:
    """With their sheet, results, lines in the log, and challenges that were theirs alone.

    Members may remove themselves. One line stays, or a second nickname could scout the dice and
    leave without a trace.
    """
    if member_id != visit.me.id:
        visit.require_master()
    member = visit.find(Member, member_id)
    if member.master:
        raise Refused("The game master cannot leave, but can delete the group.")
    today = visit.store.daily_attempts(visit.group.id, visit.today.toordinal())
    begun = sum(attempt.member_id == member.id for attempt in today)
    seen = f", having begun {begun} of today’s rounds" if begun else ""
    how = "left" if member.id == visit.me.id else "was removed"
    visit.store.delete(member)
    visit.store.forget_empty_challenges(visit.group.id)
    master = visit.store.members(visit.group.id)[0]
    replace(visit, me=master).announce(f"{member.nickname} {how}{seen}.", NOTICE)


def replace_invitation(visit: Visit) -> None:
    visit.require_master()
    visit.store.change(visit.group, nonce=links.new_id())
    visit.touch()


def change_group(visit: Visit, name: str, zone: str) -> None:
    visit.require_master()
    name = read_group_name(name)
    group = replace(visit.group, zone=read_zone(zone))
    if (there := group.local(visit.now)).date() < visit.today:
        raise Refused(
            f"It is still {there:%A, %H:%M} in {group.zone}, and that day's dice have been seen. "
            "Change the time zone while both places have the same date.",
            field="zone",
        )
    visit.store.change(visit.group, name=name, zone=group.zone)
    if group.zone != visit.group.zone:
        visit.announce(f"moved the group's midnight to {group.zone}.")
    visit.touch()


def delete_group(visit: Visit, typed_name: str) -> None:
    visit.require_master()
    if likeness(typed_name[:MAX_TYPED]) != likeness(visit.group.name):
        raise Refused(f"To delete the group, type its name: {visit.group.name}", field="confirm")
    visit.store.delete(visit.group)


def _newcomer(hall: Hall, group: Group, nickname: str, ticket: str) -> Member:
    member_id, nonce = links.ids_for(hall.key, ticket, f"{group.id} member", f"{group.id} nonce")
    sheet, now = options_json(FIRST_SHEET), int(hall.clock())
    return Member(member_id, group.id, read_nickname(nickname), False, nonce, sheet, now)


def _same_again(earlier: Member | None, member: Member) -> Member:
    if earlier and (earlier.nonce, earlier.nickname) == (member.nonce, member.nickname):
        return earlier
    raise Refused("This form has been used already. Send it again to use a fresh one.")


def _check_unused(nickname: str, members: Iterable[Member]) -> None:
    if any(likeness(member.nickname) == likeness(nickname) for member in members):
        raise Refused(
            f"The nickname {quoted(nickname)} is taken. If that is you, open your private link, "
            "or ask the game master for a new one.",
            field="nickname",
        )
