"""A group's log as it is shown: each line with the changes to sheets that came with it."""

from collections import defaultdict
from typing import NamedTuple

from webgame.groups.model import Entry, LogLine, Member
from webgame.groups.transactions import MemberTransaction

RECENT_LINES = 12


class SharedChange(NamedTuple):
    """An entry, and all the members to whom one line of the log did the same."""

    entry: Entry
    members: list[Member]


class LogRow(NamedTuple):
    line: LogLine
    author: Member
    changes: list[SharedChange]


def read_log(
    tx: MemberTransaction, members: list[Member], most: int = RECENT_LINES, before: int = 2**62
) -> list[LogRow]:
    """The latest lines below a number, the newest first."""
    lines = tx.store.latest(LogLine, tx.group.id, most, before)
    if not lines:
        return []
    by_id = {member.id: member for member in members}
    changes: dict[int | None, dict[object, SharedChange]] = defaultdict(dict)
    for entry in tx.store.entries_in(tx.group.id, lines[-1].number, lines[0].number):
        alike, shared = (entry.cause, entry.state, entry.shown_json), changes[entry.line]
        if alike not in shared:
            shared[alike] = SharedChange(entry, [])
        shared[alike].members.append(by_id[entry.member_id])
    return [
        LogRow(line, by_id[line.member_id], list(changes[line.number].values())) for line in lines
    ]
