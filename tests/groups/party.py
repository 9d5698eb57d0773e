"""A group to test with, driven through the same functions that the pages call."""

from datetime import datetime

from webgame.groups import challenges, daily, links, membership, play, sheets
from webgame.groups.hall import Badge
from webgame.groups.model import Member
from webgame.groups.table import table

KEY = b"a dice key for tests"


class Clock:
    def __init__(self, moment="2026-03-04T19:00Z"):
        self.set(moment)

    def set(self, moment):
        self.now = datetime.fromisoformat(moment).timestamp()

    def __call__(self):
        return self.now


def obvious_move(record):
    """Ends any game soon: the most obvious move, but a puzzle is given up."""
    moves = record.state.moves
    return "roll" if not moves else "giveup" if "giveup" in moves else moves[0]


class Person:
    def __init__(self, hall, member):
        self.hall, self.id, self.badge = hall, member.id, Badge.of(member)

    def reads(self, function, *arguments):
        with self.hall.reading(self.badge) as visit:
            return function(visit, *arguments)

    def does(self, function, *arguments):
        with self.hall.writing(self.badge) as visit:
            return function(visit, *arguments)

    @property
    def member(self):
        return self.reads(lambda visit: visit.me)

    def round(self, game_id):
        """The id of today's attempt at a game."""
        return self.reads(lambda visit: daily.blank(visit.me, visit.today, game_id).id)

    def attempt_at(self, challenge, number=1):
        return f"{self.id}-{challenge.id}-{number}"

    def look(self, attempt_id):
        return self.reads(play.look, attempt_id)

    def move(self, attempt_id, value=None, typed=""):
        with self.hall.writing(self.badge) as visit:
            sitting = play.take(visit, attempt_id)
            seat, value = sitting.seat, value or obvious_move(sitting.seat.record)
            moved = seat.undo() if value == "undo" else seat.tap(value, sitting.house, typed)
            return play.keep(visit, sitting, moved)

    def finish(self, attempt_id):
        while not (sitting := self.move(attempt_id)).attempt.over:
            pass
        return sitting


class Party:
    """Gwen, the game master, with Ann and Bob."""

    def __init__(self, hall, zone="Europe/London"):
        self.hall = hall
        self.gwen = Person(hall, membership.found(hall, "Thursday night", zone, "Gwen"))
        self.group = self.gwen.reads(lambda visit: visit.group)
        self.ann, self.bob = self.join("Ann"), self.join("Bob")

    def join(self, nickname):
        secret = links.invitation(self.hall.key, self.group)
        return Person(self.hall, membership.join(self.hall, self.group.id, secret, nickname))

    def send(self, game_id="lockpick", to=None, same_dice=False, title="The vault door", **terms):
        whom = to.id if to else challenges.EVERYONE
        return self.gwen.does(challenges.send, title, game_id, terms, whom, same_dice)

    def set_sheet(self, person, **changes):
        shown = self.gwen.reads(lambda visit: visit.find(Member, person.id))
        self.gwen.does(sheets.edit, person.id, shown.sheet_json, {**shown.sheet.plain, **changes})

    def log(self):
        """Oldest first."""
        return [f"{m.nickname} {line.text}" for line, m in reversed(self.gwen.reads(table).log)]
