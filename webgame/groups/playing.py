"""A game master's choice to play, which never gives them dice that they could have watched."""

from datetime import datetime, time, timedelta, timezone

from webgame.groups.errors import Refused
from webgame.groups.model import NOTICE, Challenge
from webgame.groups.transactions import MemberTransaction
from webgame.rules.words import listed

LEFT_AFTER_PLAYING = f"{NOTICE} played"
"""The tone of the notice that a member has gone, and with them rounds begun that day."""

_EASTMOST = timezone(timedelta(hours=14))


def start(tx: MemberTransaction) -> None:
    """Makes the game master a player, from the first day whose dice they cannot have seen."""
    tx.require_master()
    if not tx.me.is_player:
        tx.store.change(tx.me, plays_from=_first_unseen_day(tx))
        tx.announce("now plays too.")


def stop(tx: MemberTransaction) -> None:
    """Lets the game master watch every round, and closes those that they have not finished."""
    tx.require_master()
    if not tx.me.is_player:
        return
    titles = [
        f"“{tx.find(Challenge, attempt.challenge_id or '').title}”"
        for attempt in tx.store.open_attempts_of(tx.me.id)
    ]
    if titles:
        raise Refused(
            f"You have {listed(titles)} still to play. Finish or call off "
            f"{'these challenges' if titles[1:] else 'that challenge'} before you stop playing.",
            field="plays",
        )
    tx.store.change(tx.me, plays_from=None)
    tx.announce("stopped playing, and can watch every round.")


def _first_unseen_day(tx: MemberTransaction) -> int:
    from webgame.groups.store.daily import has_line, last_day_begun_by_others

    today = tx.today.toordinal()
    if begun := last_day_begun_by_others(tx.store, tx.me, today):
        return begun + 1  # Later than tomorrow only if the server's clock has been put back.
    # The group may have changed its zone, so its date is taken to have begun as early as any does.
    midnight = int(datetime.combine(tx.today, time(), _EASTMOST).timestamp())
    return today + 1 if has_line(tx.store, tx.group.id, LEFT_AFTER_PLAYING, midnight) else today
