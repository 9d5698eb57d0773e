"""Each member's free MUTANTOR! roller, which uses and updates the mutations on their sheet."""

from webgame.groups.model import Attempt, Member
from webgame.rules import mutantor
from webgame.rules.options import Options
from webgame.rules.record import Record
from webgame.rules.seat import Seat
from webgame.rules.words import listed


def blank(member: Member) -> Attempt:
    return Attempt(f"{member.id}-free", member.group_id, member.id, mutantor.GAME.id, member.id)


def options(member: Member) -> Options:
    return member.sheet.options_for(mutantor.GAME, {"mode": "free"})


def refreshed(seat: Seat, member: Member) -> Seat:
    """Between rolls, starts afresh if something else has changed the sheet's mutations."""
    result, wanted = seat.record.result, options(member)
    if result and seat.record.options.changed(**result.carry) != wanted:
        return seat.moved_to(Record.begin(mutantor.GAME, wanted))
    return seat


def told(record: Record) -> str:
    """A finished roll, for the log."""
    assert isinstance(record.state, mutantor.Trial)
    throw = record.state.scored[-1]
    text = f"rolled {listed(throw.landed)}"
    if throw.kept != throw.landed:
        text += f", turned to {listed(throw.kept)}"
    text += f": {'MUTANTOR!!! ' * throw.mutantor}{throw.call} {throw.score}."
    return text + (f" The {listed(throw.gained)} mutates." if throw.gained else "")
