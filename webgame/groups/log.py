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
    changes: dict[int | None, list[SharedChange]] = defaultdict(list)
    for entry, ids in tx.store.shared_entries(tx.group.id, lines[-1].number, lines[0].number):
        changes[entry.line].append(SharedChange(entry, [by_id[member_id] for member_id in ids]))
    return [LogRow(line, by_id[line.member_id], changes[line.number]) for line in lines]
