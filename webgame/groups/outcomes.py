"""Enters on the sheets what a game cost, and the rewards and costs of a challenge."""

from collections.abc import Mapping

from webgame.groups import entries
from webgame.groups.belongings import as_carried
from webgame.groups.model import Attempt, Cause, Challenge, Member, read_sheet
from webgame.groups.transactions import MemberTransaction
from webgame.play.effects import SheetEffects
from webgame.rules.options import Plain


def enter_game(
    tx: MemberTransaction, attempt: Attempt, title: str, carry: Mapping[str, Plain]
) -> None:
    """Enters the wounds, spent gear and mutations that leave a player with `carry`."""
    brought = read_sheet(attempt.sheet_json)
    effects = SheetEffects.between(brought, brought.keeping(carry))
    entries.add(tx, attempt.member_id, effects, Cause.GAME, title, attempt.id)


def enter_outcome(
    tx: MemberTransaction, challenge: Challenge, degree: str | None, member_id: str, source_id: str
) -> None:
    if outcome := challenge.outcome_at(degree):
        effects = as_carried(outcome.effects, tx.find(Member, member_id).sheet)
        entries.add(tx, member_id, effects, Cause.OUTCOME, challenge.title, source_id)
