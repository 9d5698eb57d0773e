"""Each member's free roller: dice with nothing to win, which use and update their sheet."""

from webgame.groups.model import Attempt, Member
from webgame.play.progress import Progress
from webgame.rules.games import GAMES
from webgame.rules.options import Options
from webgame.rules.record import Record

_GAME, _ROLLER = next((game, game.free_roller) for game in GAMES.values() if game.free_roller)


def blank(member: Member) -> Attempt:
    """The member's roller before its first roll."""
    return Attempt(f"{member.id}-free", member.group_id, member.id, _GAME.id, member.id)


def options(member: Member) -> Options:
    return member.sheet.options_for(_GAME, _ROLLER.options)


def refreshed(progress: Progress, member: Member) -> Progress:
    """Restarts the roller between rolls, if something else has changed the sheet."""
    result, wanted = progress.record.result, options(member)
    if result and progress.record.options.changed(**result.carry) != wanted:
        return progress.with_new_game(Record.begin(_GAME, wanted))
    return progress


def describe(record: Record) -> str:
    return _ROLLER.describe(record.state)
