"""Character sheets, which the game master and a game may both be changing at once."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from webgame.groups.model import AttemptStage, Member, options_json
from webgame.groups.transactions import MemberTransaction
from webgame.play.sheet import Sheet
from webgame.rules.errors import BadOption, Unreadable
from webgame.rules.game import Result
from webgame.rules.options import Plain

FIRST_SHEET = Sheet.read({"weapon": "Sword: RB"})


def edit(tx: MemberTransaction, member_id: str, shown: str, typed: Mapping[str, object]) -> None:
    """Saves only the fields that the game master changed, so that a wound taken meanwhile stays.

    `shown` is the sheet that the form was drawn from, as JSON.
    """
    tx.require_master()
    member = tx.find(Member, member_id)
    try:
        before = msgspec.json.decode(shown or member.sheet_json, type=dict[str, Plain])
    except (msgspec.DecodeError, UnicodeError):
        raise Unreadable("This form is damaged. Open the sheet again.") from None
    wanted = Sheet.read(typed).plain
    changes = {name: value for name, value in wanted.items() if value != before.get(name)}
    if _save(tx, member, member.sheet.changed(**changes)):
        tx.announce(f"changed {member.nickname}’s sheet.")


def carry(tx: MemberTransaction, brought: Sheet, result: Result) -> None:
    """Applies a game's wounds, spent gear and mutations to the player's sheet as it now is."""
    sheet, left = tx.me.sheet, brought.after(result)
    for name, option in Sheet.declared().items():
        value, start, end = (getattr(one, name) for one in (sheet, brought, left))
        if start == end:
            continue
        with suppress(BadOption):  # Past a limit only because of an edit, which then stands.
            sheet = sheet.changed(**{name: option.write(_shifted(value, start, end))})
    _save(tx, tx.me, sheet)


def _shifted(value: Any, start: Any, end: Any) -> Any:
    """A number or a list, changed as `start` was changed into `end`."""
    if value == start:
        return end
    if isinstance(value, int):
        return max(0, value + end - start)
    spent, gained = Counter(start) - Counter(end), Counter(end) - Counter(start)
    return tuple((Counter(value) - spent + gained).elements())


def _save(tx: MemberTransaction, member: Member, sheet: Sheet) -> bool:
    if sheet == member.sheet:
        return False
    tx.store.change(member, sheet_json=options_json(sheet))
    # A challenge not yet begun is drawn from the sheet, so its forms are now out of date.
    for attempt in tx.store.open_attempts(tx.group.id):
        if attempt.member_id == member.id and attempt.stage == AttemptStage.WAITING:
            tx.store.update_if_current(attempt, revision=attempt.revision + 1)
    return True
