"""Loads and saves attempts. The database holds them, so no cookie, tab or race can redo a move."""

import re
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from hashlib import sha256

from webgame.groups import daily, free_roller, outcomes, party
from webgame.groups.errors import Forbidden, Missing, Refused
from webgame.groups.model import Attempt, AttemptStage, Challenge, Member, read_sheet
from webgame.groups.spoilers import hide_spoilers
from webgame.groups.transactions import MemberTransaction
from webgame.play.progress import Policy, Progress
from webgame.rules.errors import InputError
from webgame.rules.game import Game
from webgame.rules.options import Options
from webgame.rules.record import Record

_NOT_YOURS = "This is another member's game."
_OVER = "This game is over."


@dataclass(frozen=True)
class LoadedAttempt:
    """An attempt, with all that it takes to show or continue it."""

    attempt: Attempt
    player: Member
    challenge: Challenge | None
    progress: Progress
    policy: Policy
    obstacle: str
    """Why the member viewing it cannot move in it, or ""."""

    @property
    def open(self) -> bool:
        return not self.obstacle

    @property
    def fingerprint(self) -> str:
        """A hash that changes whenever the panel would, even with no move made."""
        shown = self.progress.stamp, self.progress.record.text, self.obstacle
        return sha256(ascii(shown).encode()).hexdigest()[:16]


class UnplayableChallenge(Refused):
    """A challenge that the player's sheet makes no game of, until the sheet changes."""

    def __init__(self, reason: str, attempt: Attempt, player: Member, challenge: Challenge) -> None:
        super().__init__(reason)
        self.attempt, self.player, self.challenge = attempt, player, challenge


class TurnPassed(Refused):
    """A turn in a party fight that is over with no result, and so has no game to show."""

    def __init__(self, challenge: Challenge, attempt: Attempt) -> None:
        skipped = attempt.stage == AttemptStage.SKIPPED
        super().__init__("The game master skipped this turn." if skipped else "The fight is over.")
        self.challenge = challenge


def load_to_view(tx: MemberTransaction, attempt_id: str) -> LoadedAttempt:
    attempt = _find(tx, attempt_id)
    if attempt.member_id != tx.me.id and hide_spoilers(tx)(attempt):
        raise Forbidden("You have the same dice still to play. Finish your own attempt first.")
    return _load(tx, attempt)


def load_to_play(tx: MemberTransaction, attempt_id: str) -> LoadedAttempt:
    """Loads the member's own attempt, to move in and then `save` in the same transaction."""
    attempt = _find(tx, attempt_id)
    if attempt.member_id != tx.me.id:
        raise Forbidden(_NOT_YOURS)
    return _load(tx, attempt)


def save(tx: MemberTransaction, loaded: LoadedAttempt, progress: Progress) -> LoadedAttempt:
    """Stores the progress after a move and, if the game ended, updates totals, sheet and log."""
    before = loaded.attempt
    if loaded.obstacle:
        raise Refused(loaded.obstacle)
    if progress.seed != loaded.progress.seed and not loaded.progress.record.result:
        raise Refused("Keep this roll before you roll again, so that the table sees it.")
    with party.ending_fights(tx) if loaded.challenge and progress.record.result else nullcontext():
        attempt = _store_progress(tx, before, progress)
        finished = _OVER if attempt.over and not attempt.is_free else ""
        loaded = replace(loaded, attempt=attempt, progress=progress, obstacle=finished)
        if attempt.over:
            _finish(tx, loaded)
        elif before.stage == AttemptStage.WAITING:
            tx.bump_version()
    return loaded


def options_for(member: Member, game: Game, terms: Mapping[str, object]) -> Options:
    """A game's options with a member's sheet filled in. Raises if they cannot be played."""
    try:
        options = member.sheet.options_for(game, terms)
        options.check_playable()
    except InputError as error:
        if not member.sheet.is_down_for(game):
            raise
        raise Refused(f"{member.nickname} is down, and needs healing first.") from error
    return options


def _find(tx: MemberTransaction, attempt_id: str) -> Attempt:
    attempt = tx.store.get(Attempt, attempt_id)
    if attempt and attempt.group_id == tx.group.id:
        return attempt
    for attempt in (*daily.blank_rounds(tx, tx.today), free_roller.blank(tx.me)):
        if attempt.id == attempt_id:
            return attempt
    if re.search(r"-\d{4}-\d\d-\d\d-", attempt_id):  # Only a round's id holds a date.
        raise Missing("This round is closed. One that has not been begun closes at midnight.")
    raise Missing("This game is gone: the game master has called it off or deleted it.")


def _load(tx: MemberTransaction, attempt: Attempt) -> LoadedAttempt:
    mine = attempt.member_id == tx.me.id
    player = tx.me if mine else tx.find(Member, attempt.member_id)
    challenge = tx.find(Challenge, attempt.challenge_id) if attempt.challenge_id else None
    if challenge and attempt.passed_over:
        raise TurnPassed(challenge, attempt)
    if attempt.record:
        progress = attempt.progress
    else:
        record = Record.begin(attempt.game, _first_options(tx, attempt, challenge, player))
        progress = Progress(record, attempt.seed, attempt.revision)
    if attempt.is_free and mine:
        progress = free_roller.refreshed(progress, player)

    # The scopes are part of the dice's stored format.
    hints, scope = 0, "daily" if attempt.day else "free"
    if challenge:
        hints = read_sheet(attempt.sheet_json or player.sheet_json).science
        scope = f"challenge/{challenge.id}"
    policy = Policy(tx.key, f"group/{tx.group.id}/{scope}", hints=hints)
    obstacle = _obstacle(tx, attempt, challenge)
    shown = daily.as_shown(attempt, player, tx.today)
    return LoadedAttempt(shown, player, challenge, progress, policy, obstacle)


def _first_options(
    tx: MemberTransaction, attempt: Attempt, challenge: Challenge | None, player: Member
) -> Options:
    if attempt.day:
        return daily.options(tx, attempt.day, attempt.game)
    if challenge:
        try:
            return options_for(player, challenge.game, challenge.terms_left)
        except InputError as error:
            raise UnplayableChallenge(
                error.labelled(challenge.game.options.labels()), attempt, player, challenge
            ) from error
    return free_roller.options(player)


def _obstacle(tx: MemberTransaction, attempt: Attempt, challenge: Challenge | None) -> str:
    if attempt.member_id != tx.me.id:
        return _NOT_YOURS
    if attempt.over and not attempt.is_free:
        return _OVER
    if daily.lapsed(tx, attempt):
        return "This round has closed."
    if challenge and attempt.stage == AttemptStage.WAITING:
        if challenge.turns and attempt not in (fight := party.read_fight(tx, challenge)).up:
            return f"Wait for your turn. {fight.news}"
        # Two at once could both spend the same grenade, or the same last hit point.
        for other in tx.store.under_way(tx.group.id):
            if other.member_id == tx.me.id:
                title = tx.find(Challenge, other.challenge_id or "").title
                return f"Finish “{title}” first: one challenge at a time."
    return ""


def _store_progress(tx: MemberTransaction, attempt: Attempt, progress: Progress) -> Attempt:
    result = progress.record.result
    outcome, headline = (result.outcome, result.headline) if result else (None, "")
    if result and attempt.turn is not None and (rules := attempt.game.party):
        headline = rules.describe(progress.record.state).capitalize()
        if outcome == "won" and rules.left(progress.record.state):
            outcome = None  # To survive a turn is not to win the fight.
    brought = attempt.sheet_json if attempt.stage == AttemptStage.PLAYING else tx.me.sheet_json
    if attempt.stage == AttemptStage.WAITING and not attempt.challenge_id:
        tx.store.add(attempt)
    swapped = tx.store.update_if_current(
        attempt,
        record=progress.record.text,
        seed=progress.seed,
        revision=progress.revision,
        draft=progress.draft,
        sheet_json="" if attempt.day else brought,
        stage=AttemptStage.PLAYING
        if not result
        else AttemptStage.ENDED
        if attempt.day
        else AttemptStage.DONE,
        outcome=outcome,
        headline=headline,
        changed=tx.now,
    )
    if swapped is None:
        raise Refused("This game has moved on, so that move was not made.")
    return swapped


def _finish(tx: MemberTransaction, loaded: LoadedAttempt) -> None:
    attempt, challenge, record = loaded.attempt, loaded.challenge, loaded.progress.record
    assert record.result
    if attempt.day:
        daily.count_result(tx, attempt)
        return
    outcomes.enter_game(tx, attempt, challenge.title if challenge else "", record.result.carry)
    if not challenge:
        tx.announce(free_roller.describe(record), "roll")
    elif challenge.turns:
        party.finish_turn(tx, challenge, attempt)
    else:
        outcomes.enter_outcome(tx, challenge, record.result.degree, tx.me.id, attempt.id)
        # A headline can give away dice that others have still to play.
        how = "" if challenge.same_dice else record.result.manner or f": {attempt.headline}"
        text = f"{attempt.outcome or 'rolled for'} “{challenge.title}”{how}"
        tx.announce(_sentence(text), attempt.outcome or "roll", attempt)


def _sentence(text: str) -> str:
    return text if text.endswith("!") else f"{text}."
