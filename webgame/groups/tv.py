"""The TV: a screen for the whole room, which shows only what every member may see.

It has no session. Each of its polls says what it is showing, so that the server can stay with one
game while several are played.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, NamedTuple

from webgame.groups import links
from webgame.groups.errors import Outsider
from webgame.groups.model import Attempt, Challenge, ChallengeOutcome, Group, LogLine, Member
from webgame.groups.party import PartyFight
from webgame.groups.transactions import Groups, MemberTransaction

if TYPE_CHECKING:
    from webgame.groups.store import Store

HOLD = 10
"""The seconds for which nothing replaces what has just come on, or a game that has just moved."""
RESULT = 120
"""The seconds for which a result stays up, if nothing else happens."""
ABANDONED = 300
"""The seconds without a move after which a game is no longer shown."""
FORGOTTEN = 4 * 3600
"""The seconds after which a challenge that nobody is playing is no longer shown."""
_RESULTS = 3


class TvFocus(NamedTuple):
    """The attempt that a TV is following, and since when."""

    attempt_id: str = ""
    since: int = 0


@dataclass(frozen=True)
class TvScreen:
    """All that a TV shows: a game, or else a challenge, or else neither, beside the party."""

    group: Group
    members: dict[str, Member]
    results: list[LogLine]
    playing: set[str]
    """The ids of the members who are in the middle of a challenge."""
    focus: TvFocus
    game: Attempt | None
    """The attempt whose dice are shown."""
    challenge: Challenge | None
    tries: list[Attempt]
    """Each member's latest try at the challenge, open ones first. Only its status is public."""

    @property
    def players(self) -> list[Member]:
        return [member for member in self.members.values() if member.is_player]

    @cached_property
    def fight(self) -> PartyFight | None:
        if not (self.challenge and self.challenge.turns):
            return None
        return PartyFight.of(self.challenge, self.tries, self.members.values())

    @property
    def outcome(self) -> ChallengeOutcome | None:
        """The outcome that was reached, unless it is secret or someone has still to play for it."""
        challenge = self.challenge
        if not challenge or challenge.secret or not all(attempt.over for attempt in self.tries):
            return None
        if challenge.turns:
            return challenge.outcome_at(challenge.degree)
        result = self.game and self.game.progress.record.result
        return challenge.outcome_at(result.degree) if result else None


class TvTransaction:
    """A reading transaction on one group, for whoever has its TV's link."""

    def __init__(self, store: "Store", group: Group, now: int) -> None:
        from webgame.groups.store.tv import changed_after

        self._store, self._group, self._now = store, group, now
        self._recent = changed_after(store, group.id, now - ABANDONED)

    def version(self, focus: TvFocus) -> str:
        """A token that changes whenever the screen may: with the group, a move, or time passing."""
        moves = sorted(
            (attempt.id, attempt.revision, bisect((HOLD, RESULT), self._age(attempt)))
            for attempt in self._recent
        )
        state = self._group.version, moves, self._now - focus.since < HOLD, self._now // 3600
        return sha256(ascii(state).encode()).hexdigest()[:16]

    def screen(self, focus: TvFocus) -> TvScreen:
        """What a TV that was following `focus` shows now."""
        from webgame.groups.store.tv import last_results

        store, group = self._store, self._group
        attempt = self._to_follow(focus)
        if not attempt:
            focus = TvFocus()
        elif attempt.id != focus.attempt_id:
            focus = TvFocus(attempt.id, self._now)
        challenge_id = attempt and attempt.challenge_id
        members = {member.id: member for member in store.members(group.id)}
        tries = store.last_tries([challenge_id]) if challenge_id else []
        tries.sort(key=lambda one: members[one.member_id].nickname.casefold())
        tries.sort(key=lambda one: (one.over, not one.record, one.turn or 0))
        return TvScreen(
            group=group,
            members=members,
            results=last_results(store, group.id, _RESULTS),
            playing={other.member_id for other in self._open if other.record},
            focus=focus,
            game=attempt if attempt and self._shows_game(attempt, focus) else None,
            challenge=store.get(Challenge, challenge_id) if challenge_id else None,
            tries=tries,
        )

    def _to_follow(self, focus: TvFocus) -> Attempt | None:
        """The attempt that is held, or else the one that changed last."""
        candidates = [
            *(one for one in self._recent if not one.over or self._age(one) < RESULT),
            *(one for one in self._open if self._age(one) < FORGOTTEN),
        ]
        return max(
            candidates,
            key=lambda one: (
                self._is_held(one, focus),
                one.changed,
                self._may_show_dice(one),
                one.id == focus.attempt_id,
                one.id,
            ),
            default=None,
        )

    def _shows_game(self, attempt: Attempt, focus: TvFocus) -> bool:
        """Whether to show the game itself, and not its challenge."""
        if attempt.over and attempt.turn is not None and not self._is_held(attempt, focus):
            return False  # It is time to say who is next.
        return self._may_show_dice(attempt) and self._age(attempt) < ABANDONED

    def _is_held(self, attempt: Attempt, focus: TvFocus) -> bool:
        """Whether it keeps the screen. A challenge gives way at once to a game of its own."""
        if attempt.id != focus.attempt_id:
            return False
        if attempt.over and attempt.turn is not None and self._next_turn_has_begun(attempt):
            return False
        if self._may_show_dice(attempt):
            return self._now - max(focus.since, attempt.changed) < HOLD
        return self._now - focus.since < HOLD and not any(
            other.challenge_id == attempt.challenge_id
            and other.changed >= focus.since
            and self._may_show_dice(other)
            for other in self._recent
        )

    def _next_turn_has_begun(self, turn: Attempt) -> bool:
        return any(one.challenge_id == turn.challenge_id and one.record for one in self._open)

    def _may_show_dice(self, attempt: Attempt) -> bool:
        """Whether it has a game to show, on dice that nobody else has still to play."""
        others = self._open_seeds[attempt.seed] - (not attempt.over)
        return bool(attempt.record) and not attempt.passed_over and others <= 0

    def _age(self, attempt: Attempt) -> int:
        return self._now - attempt.changed

    @cached_property
    def _open(self) -> list[Attempt]:
        return self._store.open_attempts(self._group.id)

    @cached_property
    def _open_seeds(self) -> Counter[str]:
        return Counter(attempt.seed for attempt in self._open)


@contextmanager
def watching(groups: Groups, group_id: str, secret: str) -> Iterator[TvTransaction]:
    """Opens a TV's transaction. A wrong secret looks the same as no group."""
    with groups.open_group(group_id, "read") as (store, group):
        if not links.matches(secret, links.tv_link(groups.key, group)):
            raise Outsider
        yield TvTransaction(store, group, int(groups.clock()))


def replace_link(tx: MemberTransaction) -> None:
    tx.require_master()
    tx.store.change(tx.group, tv_nonce=links.new_id())
    tx.bump_version()


def show_invitation(tx: MemberTransaction, shown: bool) -> None:
    tx.require_master()
    tx.store.change(tx.group, tv_invitation=shown)
    tx.bump_version()
