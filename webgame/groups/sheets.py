"""What people do to sheets: edit them, deal damage, healing and gifts, use items, and undo."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count

import msgspec

from webgame.groups import entries, limits, links
from webgame.groups.belongings import as_carried, with_amounts
from webgame.groups.effect_notation import effects_of_using
from webgame.groups.errors import Forbidden, Refused
from webgame.groups.model import Cause, Entry, Member
from webgame.groups.transactions import MemberTransaction
from webgame.play.effects import SheetEffects
from webgame.play.sheet import Sheet
from webgame.rules.errors import BadOption, Unreadable, quoted
from webgame.rules.options import Plain

_DAY = 24 * 3600
_NO_CHANGE = {
    Cause.DAMAGE: "no hit points are left",
    Cause.HEALING: "no hit points are missing",
    Cause.GIFT: "they have it already, or have no such thing to lose",
}
_VERBS = {Cause.DAMAGE: "dealt damage to", Cause.HEALING: "healed", Cause.GIFT: "gave something to"}


def require_may_change(tx: MemberTransaction, member: Member) -> None:
    if member.id != tx.me.id:
        tx.require_master()
    if tx.group.sheets_locked and not tx.me.master:
        raise Forbidden("The game master has locked the sheets. Ask them to make the change.")


def set_lock(tx: MemberTransaction, locked: bool) -> None:
    tx.require_master()
    if locked != tx.group.sheets_locked:
        tx.store.change(tx.group, sheets_locked=locked)
        tx.announce("locked the sheets." if locked else "let everyone change their own sheet.")


def edit(
    tx: MemberTransaction, member_id: str, shown: str, typed: Mapping[str, object], ticket: str = ""
) -> Entry | None:
    """Enters what was changed in a form, and so leaves alone whatever has happened meanwhile.

    `shown` is the sheet that the form was drawn from, as JSON. A form that is sent again, by a
    double click or after Back, brings the same ticket, and only what is new in it counts.
    """
    member = _member_to_change(tx, member_id)
    try:
        before = Sheet.read(msgspec.json.decode(shown or member.sheet_json, type=dict[str, Plain]))
    except (msgspec.DecodeError, UnicodeError, BadOption):
        raise Unreadable("This form is damaged. Open the sheet again.") from None
    for sending in count():
        (entry_id,) = links.ids_for(tx.key, ticket, f"{member.id} edit {sending}")
        if not (earlier := tx.store.get(Entry, entry_id)):
            break
        before = earlier.asked.on(before)
    effects = SheetEffects.between(before, Sheet.read(typed))
    _check_room(member, effects)
    if entry := entries.add(tx, member.id, effects, Cause.EDIT, entry_id=entry_id):
        whose = "their own" if member.id == tx.me.id else f"{member.nickname}’s"
        tx.announce(f"changed {whose} sheet.")
    return entry


def deal(
    tx: MemberTransaction, member_id: str | None, cause: Cause, effects: SheetEffects, why: str = ""
) -> list[Entry]:
    """Deals damage, healing or a gift to a member or, with None, to all the players."""
    tx.require_master()
    members = [tx.find(Member, member_id)] if member_id else tx.players()
    whom = members[0].nickname if member_id else "the party"
    for member in members:
        _check_room(member, as_carried(effects, member.sheet))
    made = [entries.add(tx, m.id, as_carried(effects, m.sheet), cause, why) for m in members]
    if not any(made):
        raise Refused(f"That would change nothing for {whom}: {_NO_CHANGE[cause]}.")
    gains = any(change.gained for change in effects.in_words())
    verb = _VERBS[cause] if gains or cause != Cause.GIFT else "took something from"
    tx.announce(f"{verb} {whom}{f': {why}' if why else '.'}")
    return [entry for entry in made if entry]


def use_item(tx: MemberTransaction, item: str) -> Entry | None:
    me = _member_to_change(tx, tx.me.id)
    if item not in me.sheet.items:
        raise Refused(f"You have no {quoted(item)}.")
    if me.id in entries.fighting(tx):
        raise Refused("Finish your fight first: it is played with the sheet that it began with.")
    name = item.partition(":")[0] or item
    effects = effects_of_using(item)
    if effects.hp > 0 and effects.on(me.sheet) == replace(effects, hp=0).on(me.sheet):
        raise Refused(f"You are unhurt. Keep {quoted(name)} for when you need it.")
    entry = entries.add(tx, me.id, effects, Cause.ITEM, name)
    tx.announce(f"used {name}.")
    return entry


def undo_entry(tx: MemberTransaction, entry_id: str) -> None:
    tx.require_master()
    _undo(tx, [tx.find(Entry, entry_id)])


def undo_line(tx: MemberTransaction, entry_id: str) -> None:
    """Undoes an entry and all that the log shows on the same line, the last first."""
    tx.require_master()
    line = tx.find(Entry, entry_id).line or 0
    _undo(tx, reversed(tx.store.entries_on(tx.group.id, line)))


def _undo(tx: MemberTransaction, chosen: Iterable[Entry]) -> None:
    undoable = [entry for entry in chosen if entry.can_undo]
    if not undoable:
        raise Refused("There is nothing to undo there, or it has been undone already.")
    first, *others = {entry.member_id for entry in undoable}
    whose = f"{len(others) + 1} sheets" if others else f"{tx.find(Member, first).nickname}’s sheet"
    for entry in undoable:
        entries.undo(tx, entry)
    tx.announce(f"undid a change to {whose}.")


def _member_to_change(tx: MemberTransaction, member_id: str) -> Member:
    """The member whose sheet is to change, if this is allowed."""
    member = tx.find(Member, member_id)
    require_may_change(tx, member)
    if not tx.me.master:
        recent = tx.store.entries_of(member.id, limits.OWN_CHANGES)
        if len(recent) == limits.OWN_CHANGES and recent[-1].at > tx.now - _DAY:
            raise Refused(
                f"Your sheet has changed {limits.OWN_CHANGES} times in a day, which is the limit. "
                "Ask the game master, or try tomorrow."
            )
    return member


def _check_room(member: Member, effects: SheetEffects) -> None:
    if with_amounts(effects, member.sheet).overfills(member.sheet):
        weapons, ammo, items = map(Sheet.most, ("weapon", "ammo", "items"))
        raise Refused(
            f"{member.nickname} cannot carry that: a sheet holds {weapons} weapons, {ammo} ammo "
            f"and {items} items. Take something off it first."
        )
