"""The one rule of who may see whose moves: nobody sees dice that they have still to play."""

from collections.abc import Callable
from typing import NamedTuple

from webgame.groups import daily
from webgame.groups.model import Attempt, Member
from webgame.groups.transactions import MemberTransaction

SpoilerCheck = Callable[[Attempt], bool]
"""Tells whether an attempt's moves and headline are hidden from the viewer."""


class AttemptRow(NamedTuple):
    """An attempt, its player, and whether its moves are hidden from the viewer."""

    attempt: Attempt
    member: Member
    hidden: bool


def hide_spoilers(tx: MemberTransaction) -> SpoilerCheck:
    me, today = tx.me.id, tx.today.toordinal()
    ahead = [*daily.rounds(tx), *tx.store.open_attempts_of(me)]
    seeds = {attempt.seed for attempt in ahead if not attempt.over}

    def hides(attempt: Attempt) -> bool:
        # A day can lie ahead when the server's clock has been put back.
        return attempt.member_id != me and (attempt.seed in seeds or (attempt.day or 0) > today)

    return hides
