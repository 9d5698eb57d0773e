"""The one way in which a sheet changes: by an entry, applied to the sheet as it then stands.

A fight is played with the sheet that it began with. So an entry made meanwhile is held, and is
applied after the fight's own.
"""

import json
from dataclasses import replace

from webgame.groups import links
from webgame.groups.belongings import with_amounts
from webgame.groups.effect_notation import write_effects
from webgame.groups.model import Cause, Entry, EntryState, LogLine, Member, options_json
from webgame.groups.transactions import MemberTransaction
from webgame.play.effects import SheetEffects

_NOTHING = "{}"


def opening(member: Member) -> Entry:
    """A new member's first entry: all of their sheet."""
    whole = member.sheet_json
    return Entry(
        member.id,
        member.group_id,
        member.id,
        1,
        Cause.OPENING,
        "",
        EntryState.APPLIED,
        whole,
        whole,
        member.joined,
    )


def add(
    tx: MemberTransaction,
    member_id: str,
    effects: SheetEffects,
    cause: Cause,
    about: str = "",
    source_id: str | None = None,
    entry_id: str = "",
) -> Entry | None:
    """Changes a sheet, now or after its owner's fight. Gives None if that changes nothing.

    The log shows the entry under its next line, which the caller must announce.
    """
    entry = Entry(
        id=entry_id or links.new_id(),
        group_id=tx.group.id,
        member_id=member_id,
        number=_next_number(tx, member_id),
        cause=cause,
        about=about,
        state=EntryState.HELD,
        asked_json=_json(effects),
        applied_json=_NOTHING,
        at=tx.now,
        by_master=tx.me.master,
        line=tx.store.next_number(LogLine, tx.group.id),
        source_id=source_id,
    )
    if effects.plain and member_id not in fighting(tx):
        entry = replace(entry, state=EntryState.APPLIED, applied_json=_apply(tx, entry))
    if not entry.shown.plain:
        return None
    tx.store.add(entry)
    return entry


def undo(tx: MemberTransaction, entry: Entry) -> None:
    """Reverses an entry with a new one, or cancels one that is held. The caller announces it."""
    if entry.state == EntryState.HELD:
        tx.store.change(entry, state=EntryState.CANCELLED)
        if entry.cause == Cause.UNDO:
            tx.store.change(tx.find(Entry, entry.source_id or ""), state=EntryState.APPLIED)
    else:
        tx.store.change(entry, state=EntryState.UNDONE)
        add(tx, entry.member_id, entry.applied.opposite, Cause.UNDO, entry.about, entry.id)


def apply_held(tx: MemberTransaction) -> None:
    """Applies the entries of those whose fights are over, and logs what they changed."""
    held = tx.store.held_entries(tx.group.id)
    for member_id in sorted({entry.member_id for entry in held} - fighting(tx)):
        applied = [
            tx.store.change(
                entry,
                state=EntryState.APPLIED,
                applied_json=_apply(tx, entry),
                number=_next_number(tx, member_id),
                waited=True,
                at=tx.now,
            ).applied
            for entry in held
            if entry.member_id == member_id
        ]
        words = ", ".join(filter(None, map(write_effects, applied))) or "no change"
        nickname = tx.find(Member, member_id).nickname
        tx.announce_notice(f"After the fight, {nickname} gets what waited for its end: {words}.")


def fighting(tx: MemberTransaction) -> set[str]:
    """The ids of the members who are in the middle of a game for their hit points."""
    return {a.member_id for a in tx.store.under_way(tx.group.id) if a.game.uses_hit_points}


def _apply(tx: MemberTransaction, entry: Entry) -> str:
    """Applies what an entry asks for, and gives what that changed."""
    member = tx.find(Member, entry.member_id)
    sheet = with_amounts(entry.asked, member.sheet).on(member.sheet)
    applied = SheetEffects.between(member.sheet, sheet)
    if applied.plain:
        tx.store.change(member, sheet_json=options_json(sheet))
        tx.store.outdate_forms("member_id", member.id)  # They were drawn from the old sheet.
    return _json(applied)


def _next_number(tx: MemberTransaction, member_id: str) -> int:
    return tx.store.entries_of(member_id, 1)[0].number + 1


def _json(effects: SheetEffects) -> str:
    return json.dumps(effects.plain, ensure_ascii=False)
