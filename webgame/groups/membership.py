"""Founds, joins, changes and deletes groups, and manages their members."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from webgame.groups import entries, limits, links, party, playing
from webgame.groups.characters import FIRST_SHEET
from webgame.groups.errors import Missing, Outsider, Refused
from webgame.groups.model import NOTICE, Group, Member, options_json
from webgame.groups.names import MAX_TYPED, likeness, read_group_name, read_nickname
from webgame.groups.time_zones import read_zone
from webgame.groups.transactions import Groups, MemberTransaction
from webgame.rules.errors import quoted

_DEAD_INVITATION = "This invitation does not work, or has been replaced. Ask for the current one."
_DEAD_LINK = "This private link does not work, or has been replaced. Ask for a new one."


def create_group(
    groups: Groups, name: str, zone: str, nickname: str, ticket: str = "", plays: bool = False
) -> Member:
    """Creates a group and returns its game master. A ticket sent twice makes only one."""
    (group_id,) = links.ids_for(groups.key, ticket, "group")
    name = read_group_name(name)
    group = Group(group_id, name, read_zone(zone), links.new_id(), int(groups.clock()))
    founder = _new_member(groups, group, nickname, ticket)
    master = replace(founder, master=True, plays_from=0 if plays else None)
    with groups.store("exclusive") as store:
        if store.get(Group, group.id):
            return _resubmitted(store.get(Member, master.id), master)
        if store.count_groups() >= limits.GROUPS:
            raise Refused(f"This server is full: it holds at most {limits.GROUPS} groups.")
        store.bind_to_key(groups.key)
        store.add(group)
        store.add(master)
        store.add(entries.opening(master))
        groups.as_member(store, group, master).announce("founded the group.")
    return master


def invited_to(groups: Groups, group_id: str, secret: str) -> Group:
    with suppress(Outsider), groups.open_group(group_id, "read") as (_, group):
        if links.matches(secret, links.invitation(groups.key, group)):
            return group
    raise Missing(_DEAD_INVITATION)


def join(groups: Groups, group_id: str, secret: str, nickname: str, ticket: str = "") -> Member:
    invited = invited_to(groups, group_id, secret)
    member = _new_member(groups, invited, nickname, ticket)
    with groups.open_group(group_id, "write") as (store, group):
        if group.nonce != invited.nonce:
            raise Missing(_DEAD_INVITATION)
        if earlier := store.get(Member, member.id):
            return _resubmitted(earlier, member)
        members = store.members(group.id)
        if len(members) >= limits.MEMBERS:
            raise Refused(f"This group is full: it holds at most {limits.MEMBERS} members.")
        _check_unused(member.nickname, members)
        store.add(member)
        store.add(entries.opening(member))
        groups.as_member(store, group, member).announce("joined the table.")
    return member


def holder_of(groups: Groups, group_id: str, member_id: str, secret: str) -> tuple[Group, Member]:
    """The group and the member that a private link belongs to."""
    with suppress(Outsider), groups.open_group(group_id, "read") as (store, group):
        member = store.get(Member, member_id)
        here = member and member.group_id == group.id
        if member and here and links.matches(secret, links.private_link(groups.key, member)):
            return group, member
    raise Missing(_DEAD_LINK)


def rename(tx: MemberTransaction, nickname: str) -> None:
    others = [member for member in tx.store.members(tx.group.id) if member != tx.me]
    _check_unused(new := read_nickname(nickname), others)
    if new != tx.me.nickname:
        tx.store.change(tx.me, nickname=new)
        tx.announce(f"used to be {tx.me.nickname}.")


def renew_link(tx: MemberTransaction, member_id: str) -> Member:
    """Ends a member's private link, and signs out all their devices."""
    if member_id != tx.me.id:
        tx.require_master()
    member = tx.store.change(tx.find(Member, member_id), nonce=links.new_id())
    if member.id != tx.me.id:
        # The game master gets to see the new link, so the group must know.
        tx.announce(f"issued a new private link to {member.nickname}.")
    return member


def remove(tx: MemberTransaction, member_id: str) -> None:
    """Removes a member, with their sheet, results, log lines and challenges that were theirs alone.

    Members may remove themselves. One line stays, or a second nickname could scout the dice and
    leave without a trace.
    """
    if member_id != tx.me.id:
        tx.require_master()
    member = tx.find(Member, member_id)
    if member.master:
        raise Refused("The game master cannot leave, but can delete the group.")
    today = tx.store.daily_attempts(tx.group.id, tx.today.toordinal())
    begun = sum(attempt.member_id == member.id for attempt in today)
    seen = f", having begun {begun} of today’s rounds" if begun else ""
    how = "left" if member.id == tx.me.id else "was removed"
    master = replace(tx, me=tx.store.members(tx.group.id)[0])
    with party.ending_fights(master):
        tone = playing.LEFT_AFTER_PLAYING if begun else NOTICE
        master.announce(f"{member.nickname} {how}{seen}.", tone)
        tx.store.delete(member)  # After that line, so that no line's number is ever used twice.
        tx.store.forget_empty_challenges(tx.group.id)


def replace_invitation(tx: MemberTransaction) -> None:
    tx.require_master()
    tx.store.change(tx.group, nonce=links.new_id())
    tx.bump_version()


def change_group(tx: MemberTransaction, name: str, zone: str) -> None:
    tx.require_master()
    name = read_group_name(name)
    group = replace(tx.group, zone=read_zone(zone))
    if (there := group.local(tx.now)).date() < tx.today:
        raise Refused(
            f"It is still {there:%A, %H:%M} in {group.zone}, and that day's dice have been seen. "
            "Change the time zone while both places have the same date.",
            field="zone",
        )
    tx.store.change(tx.group, name=name, zone=group.zone)
    if group.zone != tx.group.zone:
        tx.announce(f"moved the group's midnight to {group.zone}.")
    tx.bump_version()


def delete_group(tx: MemberTransaction, typed_name: str) -> None:
    tx.require_master()
    if likeness(typed_name[:MAX_TYPED]) != likeness(tx.group.name):
        raise Refused(f"To delete the group, type its name: {tx.group.name}", field="confirm")
    tx.store.delete(tx.group)


def _new_member(groups: Groups, group: Group, nickname: str, ticket: str) -> Member:
    member_id, nonce = links.ids_for(groups.key, ticket, f"{group.id} member", f"{group.id} nonce")
    sheet, now = options_json(FIRST_SHEET), int(groups.clock())
    return Member(member_id, group.id, read_nickname(nickname), False, nonce, sheet, now)


def _resubmitted(earlier: Member | None, member: Member) -> Member:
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
