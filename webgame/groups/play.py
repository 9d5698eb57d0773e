"""Making moves. The store holds the record, so no cookie, tab or race can rewind or double one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import sha256

from webgame.groups import daily, roller, sheets
from webgame.groups.errors import Forbidden, Missing, Refused
from webgame.groups.hall import Visit
from webgame.groups.model import Attempt, Challenge, Member, Stage, read_sheet
from webgame.groups.spoilers import veil
from webgame.rules.errors import InputError
from webgame.rules.game import Game
from webgame.rules.options import Options
from webgame.rules.record import Record
from webgame.rules.schedule import daily_options
from webgame.rules.seat import House, Seat

_ANOTHERS = "This is another member's game."
_OVER = "This game is over."


@dataclass(frozen=True)
class Sitting:
    """An attempt, with all that it takes to show or continue it."""

    attempt: Attempt
    player: Member
    challenge: Challenge | None
    seat: Seat
    house: House
    obstacle: str
    """Why the visitor cannot move in it, if they cannot."""

    @property
    def open(self) -> bool:
        return not self.obstacle

    @property
    def fingerprint(self) -> str:
        """Differs whenever the panel would, also where no move was made."""
        shown = self.seat.stamp, self.seat.record.text, self.obstacle
        return sha256(ascii(shown).encode()).hexdigest()[:16]


class Unfit(Refused):
    """A challenge that the player's sheet makes no game of, until the sheet changes."""

    def __init__(self, reason: str, attempt: Attempt, player: Member, challenge: Challenge) -> None:
        super().__init__(reason)
        self.attempt, self.player, self.challenge = attempt, player, challenge


def look(visit: Visit, attempt_id: str) -> Sitting:
    attempt = _find(visit, attempt_id)
    if attempt.member_id != visit.me.id and veil(visit)(attempt):
        raise Forbidden("You have the same dice still to play. Finish your own attempt first.")
    return _sit(visit, attempt)


def take(visit: Visit, attempt_id: str) -> Sitting:
    """One's own attempt, to move in and then `keep` within the same visit."""
    attempt = _find(visit, attempt_id)
    if attempt.member_id != visit.me.id:
        raise Forbidden(_ANOTHERS)
    return _sit(visit, attempt)


def keep(visit: Visit, sitting: Sitting, seat: Seat) -> Sitting:
    """Stores the seat that a move led to and, if that ended the game, all that follows."""
    before = sitting.attempt
    if sitting.obstacle:
        raise Refused(sitting.obstacle)
    if seat.seed != sitting.seat.seed and not sitting.seat.record.result:
        raise Refused("Keep this roll before you roll again, so that the table sees it.")
    attempt = _swap(visit, before, seat)
    finished = _OVER if attempt.over and not attempt.is_free else ""
    sitting = replace(sitting, attempt=attempt, seat=seat, obstacle=finished)
    if attempt.over:
        _finish(visit, sitting)
    elif before.stage == Stage.WAITING:
        visit.touch()
    return sitting


def options_for(member: Member, game: Game, terms: Mapping[str, object]) -> Options:
    """Raises, in words for the table, if the member's sheet makes no game of it."""
    try:
        options = member.sheet.options_for(game, terms)
        options.check_playable()
    except InputError as error:
        if not member.sheet.is_down_for(game):
            raise
        raise Refused(f"{member.nickname} is down, and needs healing first.") from error
    return options


def _find(visit: Visit, attempt_id: str) -> Attempt:
    attempt = visit.store.get(Attempt, attempt_id)
    if attempt and attempt.group_id == visit.group.id:
        return attempt
    for attempt in (*daily.untouched(visit, visit.today), roller.blank(visit.me)):
        if attempt.id == attempt_id:
            return attempt
    raise Missing(
        "There is no such game here. A daily round closes at midnight unless it was begun, "
        "and the game master can call a challenge off."
    )


def _sit(visit: Visit, attempt: Attempt) -> Sitting:
    mine = attempt.member_id == visit.me.id
    player = visit.me if mine else visit.find(Member, attempt.member_id)
    challenge = visit.find(Challenge, attempt.challenge_id) if attempt.challenge_id else None
    if attempt.record:
        seat = attempt.seat
    else:
        record = Record.begin(attempt.game, _first_options(attempt, challenge, player))
        seat = Seat(record, attempt.seed, attempt.revision)
    if attempt.is_free and mine:
        seat = roller.refreshed(seat, player)

    # The scopes are part of the dice's stored format.
    hints, scope = 0, "daily" if attempt.day else "free"
    if challenge:
        hints = read_sheet(attempt.sheet_json or player.sheet_json).science
        scope = f"challenge/{challenge.id}"
    house = House(visit.key, f"group/{visit.group.id}/{scope}", hints=hints)
    return Sitting(attempt, player, challenge, seat, house, _obstacle(visit, attempt))


def _first_options(attempt: Attempt, challenge: Challenge | None, player: Member) -> Options:
    if attempt.day:
        return daily_options(attempt.day, attempt.game, attempt.group_id)
    if challenge:
        try:
            return options_for(player, challenge.game, challenge.terms)
        except InputError as error:
            raise Unfit(
                error.labelled(challenge.game.options.labels()), attempt, player, challenge
            ) from error
    return roller.options(player)


def _obstacle(visit: Visit, attempt: Attempt) -> str:
    if attempt.member_id != visit.me.id:
        return _ANOTHERS
    if attempt.over and not attempt.is_free:
        return _OVER
    if daily.lapsed(visit, attempt):
        return "This round has closed."
    if attempt.challenge_id and attempt.stage == Stage.WAITING:
        # Two at once could both spend the same grenade, or the same last hit point.
        for other in visit.store.open_attempts(visit.group.id):
            if other.member_id == visit.me.id and other.stage == Stage.PLAYING:
                title = visit.find(Challenge, other.challenge_id or "").title
                return f"Finish “{title}” first: one challenge at a time."
    return ""


def _swap(visit: Visit, attempt: Attempt, seat: Seat) -> Attempt:
    result = seat.record.result
    brought = attempt.sheet_json if attempt.stage == Stage.PLAYING else visit.me.sheet_json
    if attempt.stage == Stage.WAITING and not attempt.challenge_id:
        visit.store.add(attempt)
    swapped = visit.store.swap(
        attempt,
        record=seat.record.text,
        seed=seat.seed,
        revision=seat.revision,
        draft=seat.draft,
        sheet_json="" if attempt.day else brought,
        stage=Stage.PLAYING if not result else Stage.ENDED if attempt.day else Stage.DONE,
        outcome=result and result.outcome,
        headline=result.headline if result else "",
        changed=visit.now,
    )
    if swapped is None:
        raise Refused("This game has moved on, so that move was not made.")
    return swapped


def _finish(visit: Visit, sitting: Sitting) -> None:
    attempt, challenge, record = sitting.attempt, sitting.challenge, sitting.seat.record
    assert record.result
    if attempt.day:
        visit.store.add_to_totals(visit.me.id, played=1, wins=int(attempt.outcome == "won"))
        text = f"{attempt.outcome} the daily round of {attempt.game.name}"
        visit.announce(_sentence(text), attempt.outcome or "", attempt)
        return
    sheets.carry(visit, read_sheet(attempt.sheet_json), record.result)
    if challenge:
        # A headline can give away dice that others have still to play.
        how = "" if challenge.same_dice else _how(attempt)
        text = f"{attempt.outcome or 'rolled for'} “{challenge.title}”{how}"
        visit.announce(_sentence(text), attempt.outcome or "roll", attempt)
    else:
        visit.announce(roller.told(record), "roll")


def _how(attempt: Attempt) -> str:
    """The headline, to follow a sentence that has already said the outcome."""
    repeats = re.fullmatch(r"(?:Won|Lost)\b(.*)", attempt.headline)
    return repeats[1] if repeats else f": {attempt.headline}"


def _sentence(text: str) -> str:
    return text if text.endswith("!") else f"{text}."
