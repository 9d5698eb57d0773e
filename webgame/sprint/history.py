"""All that a player's session keeps: the latest sprint, the best scores and the courses met."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, Self

import msgspec

from webgame.play.progress import Progress
from webgame.rules.errors import InputError, Unreadable
from webgame.sprint.course import LENGTH, SEED, new_seed
from webgame.sprint.links import Dare
from webgame.sprint.sprint import Split, Sprint

REMEMBERED = 100
"""How many courses are known again. More would not leave the cookie room to spare."""


@dataclass(frozen=True)
class SprintHistory:
    """A player's sprints. The latest joins the best scores only when the next one starts, since
    it may end while the player only looks, and looking writes nothing."""

    sprint: Sprint | None = None
    earlier_timed: int = 0
    earlier_untimed: int = 0
    met: tuple[str, ...] = ()
    """The seeds of the courses that were started, the latest last."""

    def earlier_best(self, timed: bool) -> int:
        """The best score before the latest sprint."""
        return self.earlier_timed if timed else self.earlier_untimed

    def best(self, timed: bool) -> int:
        latest = self.sprint
        counts = latest and latest.timed == timed and not latest.practice
        return max(self.earlier_best(timed), latest.score if latest and counts else 0)

    @property
    def is_new_best(self) -> bool:
        """Whether the latest sprint has passed every earlier one of its form."""
        timed = bool(self.sprint and self.sprint.timed)
        return self.best(timed) > self.earlier_best(timed)

    def under_way(self, now: int) -> Sprint | None:
        return self.sprint if self.sprint and not self.sprint.finish(now) else None

    def with_new_sprint(self, timed: bool, now: int, dare: Dare | None = None) -> "SprintHistory":
        """Starts on new puzzles or a friend's, whose score is to beat only in the same form."""
        seed = dare.seed if dare else new_seed()
        to_beat = dare.score if dare and dare.timed == timed else None
        sprint = Sprint.begin(seed, timed, now, to_beat, practice=seed in self.met)
        met = (*(other for other in self.met if other != seed), seed)
        return SprintHistory(
            sprint, self.best(timed=True), self.best(timed=False), met[-REMEMBERED:]
        )

    def with_sprint(self, sprint: Sprint) -> Self:
        return replace(self, sprint=sprint)

    def dump(self) -> dict[str, Any]:
        sprint = self.sprint and vars(self.sprint) | {"progress": self.sprint.progress.dump()}
        best = self.earlier_timed, self.earlier_untimed
        return {"version": 1, "best": best, "met": " ".join(self.met), "sprint": sprint}

    @classmethod
    def load(cls, values: Mapping[str, Any]) -> Self:
        try:
            stored, sprint = msgspec.convert(values, _StoredHistory), None
            if stored.sprint:
                fields = msgspec.structs.asdict(stored.sprint)
                sprint = Sprint(progress=Progress.load(fields.pop("progress")), **fields)
        except (msgspec.ValidationError, InputError):
            raise Unreadable("This is not a saved sprint.") from None
        return cls(sprint, *stored.best, tuple(stored.met.split()))


class _StoredSprint(msgspec.Struct):
    seed: Annotated[str, msgspec.Meta(pattern=f"^{SEED}$")]
    timed: bool
    started: int
    progress: list[str | int]
    splits: Annotated[tuple[Split, ...], msgspec.Meta(max_length=LENGTH)]
    to_beat: int | None
    practice: bool
    stopped: bool


class _StoredHistory(msgspec.Struct):
    """Version 1 of a stored format. Its seeds are those of version 1 of the course."""

    version: Literal[1]
    best: tuple[int, int]
    met: str
    sprint: _StoredSprint | None
