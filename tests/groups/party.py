"""A group to test with, driven through the same functions that the pages call."""

from dataclasses import replace
from datetime import datetime, timedelta

from webgame.groups import attempts, challenges, daily, links, membership, plans, sheets
from webgame.groups.dashboard import read_dashboard
from webgame.groups.effect_notation import read_effects, write_effects
from webgame.groups.model import AttemptStage, Cause, Member
from webgame.groups.transactions import Credentials
from webgame.rules.games import GAMES

KEY = b"a dice key for tests"
PLAN_PARTS = "same_dice", "story", "outcomes", "secret", "turns", "order"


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
    def __init__(self, groups, member):
        self.groups, self.id, self.credentials = groups, member.id, Credentials.of(member)

    def reads(self, function, *arguments):
        with self.groups.reading(self.credentials) as visit:
            return function(visit, *arguments)

    def does(self, function, *arguments):
        with self.groups.writing(self.credentials) as visit:
            return function(visit, *arguments)

    @property
    def member(self):
        return self.reads(lambda visit: visit.me)

    @property
    def sheet(self):
        return self.member.sheet

    @property
    def entries(self):
        """Oldest first."""
        return self.reads(lambda tx: tx.store.entries_of(self.id, None))[::-1]

    def history(self):
        """The cause and the change of each entry after the opening one."""
        return [(entry.cause, write_effects(entry.shown)) for entry in self.entries[1:]]

    def round(self, game_id):
        """The id of today's attempt at a game."""
        return self.reads(lambda visit: daily.blank(visit.me, visit.today, game_id).id)

    def attempt_at(self, challenge, number=1):
        return f"{self.id}-{challenge.id}-{number}"

    def look(self, attempt_id):
        return self.reads(attempts.load_to_view, attempt_id)

    def move(self, attempt_id, value=None, typed=""):
        with self.groups.writing(self.credentials) as visit:
            loaded = attempts.load_to_play(visit, attempt_id)
            progress, value = loaded.progress, value or obvious_move(loaded.progress.record)
            moved = (
                progress.undo() if value == "undo" else progress.tap(value, loaded.policy, typed)
            )
            return attempts.save(visit, loaded, moved)

    def finish(self, attempt_id):
        while not (loaded := self.move(attempt_id)).attempt.over:
            pass
        return loaded


class Party:
    """Gwen, the game master, with Ann and Bob."""

    def __init__(self, groups, zone="Europe/London", plays=False):
        self.groups = groups
        self.gwen = Person(
            groups, membership.create_group(groups, "Thursday night", zone, "Gwen", plays=plays)
        )
        self.group = self.gwen.reads(lambda visit: visit.group)
        self.ann, self.bob = self.join("Ann"), self.join("Bob")

    def join(self, nickname):
        secret = links.invitation(self.groups.key, self.group)
        return Person(self.groups, membership.join(self.groups, self.group.id, secret, nickname))

    def plan(self, game_id="lockpick", to=None, title="The vault door", **terms):
        """`terms` are the game's options, and any of the other parts of a plan."""
        parts = {name: terms.pop(name) for name in PLAN_PARTS if name in terms}
        chosen = [person.id for person in (to if isinstance(to, list) else [to]) if person]
        return plans.read_plan(title, GAMES[game_id], terms, to=chosen, **parts)

    def send(self, *arguments, **terms):
        return self.gwen.does(challenges.send, self.plan(*arguments, **terms))

    def private_link(self, person):
        secret = links.private_link(self.groups.key, person.member)
        return f"/groups/{self.group.id}/key/{person.id}/{secret}"

    def add_past_rounds(self, days, newest=1, **changes):
        """Gives every member a result in each daily round of so many days, to `newest` days ago."""
        played = [self.ann.finish(self.ann.round(game_id)).attempt for game_id in GAMES]
        with self.groups.writing(self.gwen.credentials) as tx:
            for attempt in played:
                tx.store.delete(attempt)
            changes |= {"stage": AttemptStage.DONE, "mistake_cost": 50_000}
            for member in tx.store.members(self.group.id):
                results = [
                    replace(like, id=new.id, member_id=member.id, seed=new.seed, day=new.day)
                    for ago in range(newest, newest + days)
                    for like in played
                    for new in [daily.blank(member, tx.today - timedelta(ago), like.game_id)]
                ]
                tx.store.add(
                    *(
                        replace(
                            r, **{"changed": tx.now - (tx.today - r.date).days * 86400} | changes
                        )
                        for r in results
                    )
                )
                cost = changes["mistake_cost"] * len(results)
                tx.store.add_to_totals(member.id, played=len(results), mistake_cost=cost)

    def set_sheet(self, person, **changes):
        shown = self.gwen.reads(lambda visit: visit.find(Member, person.id))
        self.gwen.does(sheets.edit, person.id, shown.sheet_json, {**shown.sheet.plain, **changes})

    def deal(self, person, text, cause=Cause.GIFT):
        return self.gwen.does(sheets.deal, person and person.id, cause, read_effects(text))

    def log(self):
        """Oldest first."""
        return [
            line.text if line.is_notice else f"{m.nickname} {line.text}"
            for line, m, _ in reversed(self.gwen.reads(read_dashboard).log)
        ]
