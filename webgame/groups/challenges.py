"""The game master's challenges: sending one, granting a retry, withdrawing it."""

import json
from collections.abc import Mapping

from webgame.groups import limits, links
from webgame.groups.errors import Refused
from webgame.groups.model import SENT, Attempt, Challenge, Member
from webgame.groups.names import read_title
from webgame.groups.transactions import MemberTransaction
from webgame.play.sheet import Sheet
from webgame.rules.game import Game
from webgame.rules.games import find_game
from webgame.rules.options import Options, Plain

EVERYONE = "all"
"""The recipient that means every present member but the game master."""


def terms_of(options: Options) -> dict[str, Plain]:
    """The options that the game master sets. Each member's sheet supplies the rest."""
    return {name: value for name, value in options.plain.items() if name not in Sheet.declared()}


def read_terms(game: Game, given: Mapping[str, object]) -> dict[str, Plain]:
    options = game.options.read({k: v for k, v in given.items() if k not in Sheet.declared()})
    options.check_playable()
    return terms_of(options)


def send(
    tx: MemberTransaction,
    title: str,
    game_id: str,
    given: Mapping[str, object],
    to: str,
    same_dice: bool,
    ticket: str = "",
) -> Challenge:
    """Sends a challenge. A double click brings one ticket twice, and sends only one."""
    tx.require_master()
    store, group, game = tx.store, tx.group, find_game(game_id)
    terms = json.dumps(read_terms(game, given), ensure_ascii=False)
    form = f"{group.id} {title!r} {game.id} {terms} {to!r} {same_dice}"
    (challenge_id,) = links.ids_for(tx.key, ticket, form)
    if sent := store.get(Challenge, challenge_id):
        return sent
    if to == EVERYONE:
        players = [member for member in store.members(group.id) if not member.master]
    else:
        players = [tx.find(Member, to)]
    if not players:
        raise Refused(
            "Nobody has joined yet. Share the invitation, or send it to yourself.", field="to"
        )
    if store.count_challenges(group.id) >= limits.CHALLENGES:
        raise Refused(f"A group keeps at most {limits.CHALLENGES} challenges. Delete an old one.")

    same_dice = same_dice and len(players) > 1
    number = store.next_number(Challenge, group.id)
    challenge = Challenge(
        challenge_id, group.id, number, read_title(title), game.id, terms, same_dice, tx.now
    )
    _check_open_limit(tx, challenge)
    store.add(challenge)
    shared = links.new_id()
    seeds = [shared if same_dice else links.new_id() for _ in players]
    store.add(*(_new_attempt(tx, challenge, *pair) for pair in zip(players, seeds, strict=True)))
    whom = "everyone" if to == EVERYONE else players[0].nickname
    tx.announce(f"sent “{challenge.title}” to {whom}{', on the same dice' * same_dice}.", SENT)
    return challenge


def grant_retry(tx: MemberTransaction, challenge_id: str, member_id: str) -> None:
    """Gives a member another try, on new dice and with the sheet as the last try left it."""
    tx.require_master()
    challenge, member = tx.find(Challenge, challenge_id), tx.find(Member, member_id)
    tries = [a for a in tx.store.attempts_at([challenge.id]) if a.member_id == member.id]
    if not tries or not all(attempt.over for attempt in tries):
        raise Refused(f"{member.nickname} has no finished attempt to try again.")
    if len(tries) >= limits.TRIES:
        raise Refused(f"A member gets at most {limits.TRIES} tries at one challenge.")
    _check_open_limit(tx, challenge)
    tx.store.add(_new_attempt(tx, challenge, member, links.new_id(), len(tries) + 1))
    tx.announce(f"gave {member.nickname} another try at “{challenge.title}”.")


def withdraw(tx: MemberTransaction, challenge_id: str) -> None:
    """Calls off the unfinished attempts. Results stay, and a challenge without any is deleted."""
    tx.require_master()
    challenge = tx.find(Challenge, challenge_id)
    attempts = tx.store.attempts_at([challenge.id])
    unfinished = [attempt for attempt in attempts if not attempt.over]
    if not unfinished:
        raise Refused("Nobody is still playing this challenge.")
    for attempt in unfinished:
        tx.store.delete(attempt)
    if unfinished == attempts:
        tx.store.delete(challenge)
    tx.announce(f"called off “{challenge.title}”.")


def delete(tx: MemberTransaction, challenge_id: str) -> None:
    """Deletes a challenge and its results. What it did to the sheets stays."""
    tx.require_master()
    tx.store.delete(tx.find(Challenge, challenge_id))
    tx.bump_version()


def _check_open_limit(tx: MemberTransaction, challenge: Challenge) -> None:
    open_ids = {attempt.challenge_id for attempt in tx.store.open_attempts(tx.group.id)}
    if len(open_ids | {challenge.id}) > limits.OPEN_CHALLENGES:
        raise Refused(
            f"At most {limits.OPEN_CHALLENGES} challenges can be open at once. Call one off first."
        )


def _new_attempt(
    tx: MemberTransaction, challenge: Challenge, member: Member, seed: str, number: int = 1
) -> Attempt:
    return Attempt(
        id=f"{member.id}-{challenge.id}-{number}",
        group_id=tx.group.id,
        member_id=member.id,
        game_id=challenge.game_id,
        seed=seed,
        challenge_id=challenge.id,
        number=number,
        changed=tx.now,
    )
