"""A run through an adventure, and its stored form."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from webgame.play.progress import Progress
from webgame.play.sheet import Sheet
from webgame.rules.dice import Roll
from webgame.rules.errors import InputError, Unreadable

VERSION = 2
"""Version 2 adds a score and the roll that killed, and writes a record as `_swap_spaces` does."""
TRAIL = 20
"""How many of its latest scenes a run remembers."""
MAX_PASSED_OVER = 8
MAX_COUNT = 10**6

_Id = Annotated[str, Meta(max_length=40, pattern=r"\A[\w-]*\Z")]
_Count = Annotated[int, Meta(ge=0, le=MAX_COUNT)]
_Sum = Annotated[float, Meta(ge=-MAX_COUNT, le=MAX_COUNT)]


class ChallengeTally(msgspec.Struct, frozen=True, array_like=True):
    """Totals for one game's challenges. `luck` and `choices` are measured in challenges won."""

    played: _Count = 0
    won: _Count = 0
    reviewed: _Count = 0
    decisions: _Count = 0
    best_decisions: _Count = 0
    luck: _Sum = 0
    choices: _Sum = 0
    hp_luck: _Sum = 0
    """Luck in hit points, from the challenges that could only wound."""
    hp_choices: _Sum = 0

    def __add__(self, other: "ChallengeTally") -> "ChallengeTally":
        pairs = zip(msgspec.structs.astuple(self), msgspec.structs.astuple(other), strict=True)
        return ChallengeTally(*(round(mine + theirs, 3) for mine, theirs in pairs))


@dataclass(frozen=True)
class StepReport:
    """What the last step did, to be told above the scene that it led to."""

    before: Sheet
    texts: tuple[str, ...] = ()
    """The keys of the outcomes' texts."""
    won: bool | None = None
    overfull: bool = False
    points: int = 0
    fatal_event: str = ""
    """The event, such as `horror`, that killed the character in the middle of a challenge."""
    fatal_dice: Roll = ()


@dataclass(frozen=True)
class Run:
    """One character's state in an adventure, with any challenge being played."""

    character: str
    sheet: Sheet
    seed: str
    trail: tuple[str, ...] = ()
    """The latest scenes, ending with the scene or ending where the run is."""
    turn: int = 0
    scenes: int = 0
    score: int = 0
    marks: tuple[str, ...] = ()
    dealt: Mapping[str, int] = field(default_factory=dict)
    """How many scenes each deck in play has dealt."""
    tallies: Mapping[str, ChallengeTally] = field(default_factory=dict)
    last_game: str = ""
    report: StepReport | None = None
    """What the last step did. In a challenge, only the sheet from before any price was paid."""
    choice: str = ""
    """The key of the choice whose challenge is in `progress`."""
    passed_over: tuple[str, ...] = ()
    """The keys of the scene's other choices of that game, so that no edit swaps one in."""
    progress: Progress | None = None

    @property
    def place(self) -> str:
        return self.trail[-1]

    @property
    def stamp(self) -> str:
        """A token for this position, which a form sends back so that a stale one is noticed."""
        return self.progress.stamp if self.progress else f"{self.seed}.{self.turn}"

    @property
    def scenes_seen(self) -> int | None:
        """How many different scenes an ended run saw, if it is short enough to remember all."""
        return len(set(self.trail[:-1])) if self.scenes == len(self.trail) - 1 else None

    @property
    def total(self) -> ChallengeTally:
        return sum(self.tallies.values(), ChallengeTally())

    def dump(self) -> dict[str, Any]:
        fields: dict[str, Any] = {**vars(self), "sheet": self.sheet.plain}
        fields["progress"] = self.progress and _swap_spaces(self.progress.dump())
        if report := self.report:
            fields["report"] = _StoredReport(**{**vars(report), "before": {**report.before.plain}})
        stored = _StoredRun(version=VERSION, **fields)
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(stored))
        return plain

    @staticmethod
    def load(plain: object) -> "Run":
        """Reads a stored run and checks all of it, as a save can come from anywhere."""
        if isinstance(plain, dict) and plain.get("version", VERSION) not in (1, VERSION):
            raise Unreadable("It is in a format that this server does not know.")
        try:
            stored = msgspec.convert(plain, _StoredRun)
            report, fields = stored.report, msgspec.structs.asdict(stored)
            del fields["version"]
            fields["sheet"] = Sheet.read(stored.sheet)
            progress = (
                stored.progress if stored.version == 1 else _swap_spaces(stored.progress or [])
            )
            fields["progress"] = Progress.load(progress) if progress else None
            if report:
                parts = msgspec.structs.asdict(report)
                fields["report"] = StepReport(**{**parts, "before": Sheet.read(report.before)})
        except (msgspec.ValidationError, InputError) as error:
            raise Unreadable(f"{str(error)[:200].rstrip('.')}.") from None
        return Run(**fields)


def _swap_spaces(progress: list[Any]) -> list[Any]:
    """Swaps spaces and `+` in a record, so that its weapons' names compress to the sheet's."""
    match progress:
        case [str(text), *rest]:
            return [text.translate(str.maketrans("+ ", " +")), *rest]
    return progress


class _StoredReport(msgspec.Struct, array_like=True):
    before: dict[str, Any]
    texts: Annotated[tuple[_Id, ...], Meta(max_length=8)]
    won: bool | None
    overfull: bool
    points: Annotated[int, Meta(ge=-MAX_COUNT, le=MAX_COUNT)] = 0
    fatal_event: _Id = ""
    fatal_dice: Annotated[tuple[Annotated[int, Meta(ge=1, le=6)], ...], Meta(max_length=6)] = ()


class _StoredRun(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A run as sessions and saves hold it."""

    version: int
    character: _Id
    sheet: dict[str, Any]
    seed: _Id
    trail: Annotated[tuple[_Id, ...], Meta(min_length=1, max_length=TRAIL)]
    turn: _Count
    scenes: _Count
    score: _Count = 0
    marks: tuple[_Id, ...] = ()
    dealt: dict[_Id, _Count] = {}
    tallies: dict[_Id, ChallengeTally] = {}
    last_game: _Id = ""
    report: _StoredReport | None = msgspec.field(default=None, name="news")
    choice: _Id = ""
    passed_over: Annotated[tuple[_Id, ...], Meta(max_length=MAX_PASSED_OVER)] = ()
    progress: list[Any] | None = msgspec.field(default=None, name="seat")
