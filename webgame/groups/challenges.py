"""The game master's challenges: sending one, granting a retry, calling it off."""

from webgame.groups import limits, links, party
from webgame.groups.errors import Refused
from webgame.groups.model import SENT, Attempt, Challenge, ChallengePlan, Member
from webgame.groups.transactions import MemberTransaction
from webgame.rules.words import listed

_MOST_NAMED = 4


def send(tx: MemberTransaction, plan: ChallengePlan, ticket: str = "") -> Challenge:
    """Sends a challenge. A double click brings one ticket twice, and sends only one."""
    tx.require_master()
    (challenge_id,) = links.ids_for(tx.key, ticket, f"{tx.group.id} {plan!r}")
    check_recipients(tx, plan)
    return tx.store.get(Challenge, challenge_id) or send_as(tx, plan, challenge_id)


def check_recipients(tx: MemberTransaction, plan: ChallengePlan) -> None:
    if set(plan.to) - {player.id for player in tx.players()}:
        raise Refused("Someone whom you chose is no longer a player here.", field="to")


def send_as(tx: MemberTransaction, plan: ChallengePlan, challenge_id: str) -> Challenge:
    """Sends a plan, under a new id, to those of its members who are still players."""
    store, group, players = tx.store, tx.group, _recipients(tx, plan)
    if store.count(Challenge, group.id) >= limits.CHALLENGES:
        raise Refused(f"A group keeps at most {limits.CHALLENGES} challenges. Delete an old one.")
    challenge = Challenge(
        id=challenge_id,
        group_id=group.id,
        number=store.next_number(Challenge, group.id),
        title=plan.title,
        game_id=plan.game_id,
        options_json=plan.options_json,
        same_dice=plan.same_dice and len(players) > 1,
        sent=tx.now,
        story=plan.story,
        outcomes_json=plan.outcomes_json,
        secret=plan.secret,
        turns=plan.turns,
    )
    _check_open_limit(tx, challenge)
    store.add(challenge)
    shared = links.new_id() if challenge.same_dice else ""
    store.add(*(_new_attempt(tx, challenge, p, turn, shared) for turn, p in enumerate(players)))
    names = [player.nickname for player in players]
    whom = listed(names) if len(names) <= _MOST_NAMED else f"{len(names)} players"
    how = ", on the same dice" * challenge.same_dice + ", as a party fight" * bool(plan.turns)
    tx.announce(f"sent “{challenge.title}” to {whom if plan.to else 'everyone'}{how}.", SENT)
    return challenge


def grant_retry(tx: MemberTransaction, challenge_id: str, member_id: str) -> None:
    """Gives a member another try, on new dice and with the sheet as the last try left it.

    In a party fight that is one more turn, after the others. It takes back a defeat.
    """
    tx.require_master()
    challenge, member = tx.find(Challenge, challenge_id), tx.find(Member, member_id)
    attempts = tx.store.attempts_at([challenge.id])
    tries = [attempt for attempt in attempts if attempt.member_id == member.id]
    if not tries or not all(attempt.over for attempt in tries):
        raise Refused(f"{member.nickname} has no finished attempt to try again.")
    if not member.is_player:
        raise Refused(f"{member.nickname} is no longer a player.")
    if len(tries) >= limits.TRIES:
        raise Refused(f"A member gets at most {limits.TRIES} tries at one challenge.")
    if challenge.won:
        raise Refused("The party has won this fight already.")
    _check_open_limit(tx, challenge)
    if challenge.degree:
        party.reopen(tx, challenge)
    if challenge.turns and tx.find(Member, member.id).sheet.is_down_for(challenge.game):
        raise Refused(f"{member.nickname} is down, and needs healing first.")
    turn = party.next_turn(attempts)
    tx.store.add(_new_attempt(tx, challenge, member, turn, number=len(tries) + 1))
    what = "turn in" if challenge.turns else "try at"
    tx.announce(f"gave {member.nickname} another {what} “{challenge.title}”.")


def call_off_attempt(tx: MemberTransaction, attempt_id: str) -> Challenge:
    """Ends one member's attempt or retry without a result. In a party fight it skips their turn."""
    tx.require_master()
    attempt = tx.find(Attempt, attempt_id)
    if attempt.over or not attempt.challenge_id:
        raise Refused("Only an unfinished attempt at a challenge can be called off.")
    challenge, member = tx.find(Challenge, attempt.challenge_id), tx.find(Member, attempt.member_id)
    if challenge.turns:
        party.skip(tx, challenge, attempt)
        return challenge
    with party.ending_fights(tx):
        tx.store.delete(attempt)
        tx.store.forget_empty_challenges(tx.group.id)
        tx.announce(f"called off {member.nickname}’s try at “{challenge.title}”.")
    return challenge


def withdraw(tx: MemberTransaction, challenge_id: str) -> None:
    """Calls off the unfinished attempts. Results stay, and a challenge without any is deleted."""
    tx.require_master()
    challenge = tx.find(Challenge, challenge_id)
    unfinished = [attempt for attempt in tx.store.attempts_at([challenge.id]) if not attempt.over]
    if not unfinished:
        raise Refused("Nobody is still playing this challenge.")
    for attempt in unfinished:
        tx.store.delete(attempt)
    with party.ending_fights(tx):  # Only now, as a fight that is called off is not lost.
        tx.store.forget_empty_challenges(tx.group.id)
        tx.announce(f"called off “{challenge.title}”.")


def delete(tx: MemberTransaction, challenge_id: str) -> None:
    """Deletes a challenge and its results. Its entries on the sheets stay, and can be undone."""
    tx.require_master()
    with party.ending_fights(tx):
        tx.store.delete(tx.find(Challenge, challenge_id))
    tx.bump_version()


def _recipients(tx: MemberTransaction, plan: ChallengePlan) -> list[Member]:
    """The players that a plan is for, in the order of their turns."""
    players = [player for player in tx.players() if not plan.to or player.id in plan.to]
    if not players:
        cause = "Those it is for have left" if plan.to else "Nobody has joined yet"
        raise Refused(f"{cause}. Share the invitation, and keep this as a draft.", field="to")
    if plan.turns and all(player.sheet.is_down_for(plan.game) for player in players):
        raise Refused("Everyone in this fight is down. Heal someone first.", field="to")
    places = {member_id: place for place, member_id in enumerate(plan.order)}
    return sorted(players, key=lambda player: places.get(player.id, len(places)))


def _check_open_limit(tx: MemberTransaction, challenge: Challenge) -> None:
    if len({*tx.store.open_counts(tx.group.id), challenge.id}) > limits.OPEN_CHALLENGES:
        raise Refused(
            f"At most {limits.OPEN_CHALLENGES} challenges can be open at once. Call one off first."
        )


def _new_attempt(
    tx: MemberTransaction,
    challenge: Challenge,
    member: Member,
    turn: int,
    seed: str = "",
    number: int = 1,
) -> Attempt:
    return Attempt(
        id=f"{member.id}-{challenge.id}-{number}",
        group_id=tx.group.id,
        member_id=member.id,
        game_id=challenge.game_id,
        seed=seed or links.new_id(),
        challenge_id=challenge.id,
        number=number,
        changed=tx.now,
        turn=turn if challenge.turns else None,
    )
