"""The rules of one sprint. Times are in milliseconds, and are passed in as `now`."""

import secrets
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple, Self, cast

from webgame.play.progress import Policy, Progress
from webgame.rules.twentythree.puzzle import Puzzle
from webgame.sprint.course import LENGTH, Deal, course
from webgame.sprint.links import Dare

TIME = 180_000
SKIP_COST = 10_000
GRACE = 2_000
"""How long after the end a move still counts, since it may have been on its way."""
SKIPS = 3
"""The skip that ends an untimed sprint."""
POLICY = Policy(b"", "sprint", hints=0)
"""It needs no key, as every puzzle comes with its dice rolled."""


class Finish(StrEnum):
    """A way for a sprint to end, with its headline."""

    CLEARED = "The finish line!"
    OUT_OF_TIME = "Time!"
    OUT_OF_SKIPS = "Out of skips"
    STOPPED = "Stopped"


class Split(NamedTuple):
    """How the player left a puzzle."""

    answer: str
    """Empty for a skip."""
    elapsed: int
    """The time since the start."""


class PlayedPuzzle(NamedTuple):
    """A puzzle that the player has met, for looking back on."""

    deal: Deal
    answer: str = ""
    seconds: int | None = None
    """How long it took, unless the sprint ended during it."""

    @property
    def mark(self) -> str:
        return "solved" if self.answer else "unfinished" if self.seconds is None else "skipped"

    @property
    def solution(self) -> str:
        """The player's own answer, or else the simplest."""
        record = self.deal.record
        puzzle = cast(Puzzle, (record.move(f"={self.answer}") if self.answer else record).state)
        return puzzle.pretty(puzzle.answer or puzzle.other_solutions(1)[0])


@dataclass(frozen=True)
class Sprint:
    """One go at a course. Its clock is worked out from `started`, so time passes unwritten."""

    seed: str
    timed: bool
    started: int
    progress: Progress
    """The puzzle in hand. Its revision counts on through the whole sprint."""
    splits: tuple[Split, ...] = ()
    to_beat: int | None = None
    """The score in the link that it was started from."""
    practice: bool = False
    """Whether the player had met this course before, so that it sets no best score."""
    stopped: bool = False

    @classmethod
    def begin(
        cls, seed: str, timed: bool, now: int, to_beat: int | None = None, practice: bool = False
    ) -> Self:
        progress = Progress(course(seed)[0].record, secrets.token_hex(8), revision=1)
        return cls(seed, timed, now, progress, to_beat=to_beat, practice=practice)

    @property
    def id(self) -> str:
        """What tells it from any other sprint, even on the same course."""
        return self.progress.seed

    @property
    def score(self) -> int:
        return sum(bool(split.answer) for split in self.splits)

    @property
    def skips(self) -> int:
        return len(self.splits) - self.score

    @property
    def puzzles_left(self) -> int:
        """It counts the one in hand."""
        return LENGTH - len(self.splits)

    @property
    def dare(self) -> Dare:
        return Dare(self.seed, self.timed, self.score)

    def time_left(self, now: int) -> int:
        return max(0, self._allowed - self._elapsed(now))

    def time_on_puzzle(self, now: int) -> int:
        return self._elapsed(now) - self._last_split

    def finish(self, now: int) -> Finish | None:
        """How it ended, or None while it is under way."""
        if self.stopped:
            return Finish.STOPPED
        if not self.puzzles_left:
            return Finish.CLEARED
        if self.timed:
            return None if self.time_left(now) else Finish.OUT_OF_TIME
        return Finish.OUT_OF_SKIPS if self.skips == SKIPS else None

    def takes_moves(self, now: int) -> bool:
        """Whether a move that arrives now counts. The grace is for the puzzle in hand alone."""
        return not self.finish(now - GRACE)

    def after(self, progress: Progress, now: int) -> Self:
        """The sprint after a move. A puzzle that is solved or given up makes way for the next."""
        if not (result := progress.record.result):
            return replace(self, progress=progress)
        answer = result.detail.get("answer", "").replace(" ", "")
        splits = (*self.splits, Split(answer, self._elapsed(now)))
        if len(splits) < LENGTH:
            progress = replace(progress, record=course(self.seed)[len(splits)].record)
        return replace(self, progress=progress, splits=splits)

    def stop(self, now: int) -> Self:
        return self if self.finish(now) else replace(self, stopped=True)

    @property
    def played(self) -> list[PlayedPuzzle]:
        """The puzzles that were solved or skipped."""
        starts = (0, *(split.elapsed for split in self.splits))
        return [
            PlayedPuzzle(deal, split.answer, round((split.elapsed - start) / 1000))
            for deal, split, start in zip(course(self.seed), self.splits, starts, strict=False)
        ]

    @property
    def played_at_finish(self) -> list[PlayedPuzzle]:
        """The same, and then the puzzle in hand, unless the sprint ended before that was shown."""
        shown = self.stopped or not self.finish(self.started)
        return (
            [*self.played, PlayedPuzzle(course(self.seed)[len(self.splits)])]
            if shown
            else self.played
        )

    @property
    def _allowed(self) -> int:
        return TIME - SKIP_COST * self.skips

    @property
    def _last_split(self) -> int:
        return self.splits[-1].elapsed if self.splits else 0

    def _elapsed(self, now: int) -> int:
        """Never less than at the last split, so that a sprint which ended there stays ended."""
        return max(now - self.started, self._last_split)
