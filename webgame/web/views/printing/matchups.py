"""A pack's table of match-ups, cut into parts that are each no larger than the lab would solve."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise, product
from math import ceil
from typing import Any

from webgame.adventures.gear import GearLists
from webgame.odds.errors import TooHeavy
from webgame.odds.matchups import FIGHT, MATCHUPS
from webgame.odds.study import Chart
from webgame.rules.errors import BadOption, quoted
from webgame.rules.options import Options
from webgame.web.context import solvers
from webgame.web.forms import Field, fields_as_typed

PART = "part"
PART_SIZE = 20
"""The most weapons, and the most opponents, that one request compares."""
_PAGE_COLUMNS = 6
_SHORT_LABEL = 36
"""The characters that fit in a row of the usual height."""

_USUAL_FIGHT, _USUAL_INPUTS = FIGHT.options.read({}), MATCHUPS.inputs.read({})
_FROM_THE_PACK = "weapon", "ammo", "opponent", "weapons", "opponents"


class MatchupQuery:
    """Reads the settings and the part that a query asks for. If it cannot, it has an `error`."""

    PART_SIZE = PART_SIZE

    def __init__(self, gear: GearLists, given: Mapping[str, list[str]]) -> None:
        self.parts, self.number = parts_of(gear), 1
        self.error: BadOption | None = None
        self.settings = {name: texts for name, texts in given.items() if name != PART}
        try:
            self.options, self._inputs = self._read()
            self.number = self._read_part(" ".join(given.get(PART, ["1"])))
        except BadOption as error:
            self.error = error

    @property
    def part(self) -> GearLists:
        return self.parts[self.number - 1]

    @property
    def pages(self) -> list[tuple[range, range]]:
        """The rows and the columns of the part that go on each printed page."""
        weapons, opponents = self.part
        short_labels = max(len(str(weapon)) for weapon in weapons) <= _SHORT_LABEL
        rows = _even_runs(len(weapons), PART_SIZE if short_labels else PART_SIZE // 2)
        return list(product(rows, _even_runs(len(opponents), _PAGE_COLUMNS)))

    @property
    def fields(self) -> list[Field]:
        kinds = MATCHUPS.inputs, FIGHT.options
        return [f for kind in kinds for f in fields_as_typed(kind, self.settings, _FROM_THE_PACK)]

    def chart(self) -> Chart:
        chart = solvers().run(MATCHUPS.answer, self.options, _with_lists(self._inputs, self.part))
        assert isinstance(chart, Chart)
        return chart

    def _read(self) -> tuple[Options, Options]:
        if listed := next((name for name in self.settings if name in _FROM_THE_PACK), None):
            raise BadOption(f"This table has its own lists, so it takes no {quoted(listed)}.")
        rest = dict(self.settings)
        inputs = {name: rest.pop(name) for name in MATCHUPS.inputs.declared() if name in rest}
        return FIGHT.options.read(rest), MATCHUPS.inputs.read(inputs)

    def _read_part(self, text: str) -> int:
        if text not in map(str, range(1, len(self.parts) + 1)):
            raise BadOption(f"The part must be from 1 to {len(self.parts)}, not {quoted(text)}.")
        return int(text)


@lru_cache(maxsize=16)
def parts_of(gear: GearLists) -> list[GearLists]:
    """Blocks of the table that hold every pair once."""
    return [
        part
        for w in range(0, len(gear.weapons), PART_SIZE)
        for o in range(0, len(gear.opponents), PART_SIZE)
        for part in _halved(
            GearLists(gear.weapons[w : w + PART_SIZE], gear.opponents[o : o + PART_SIZE])
        )
    ]


def _halved(block: GearLists) -> Iterator[GearLists]:
    """Halves a block until each piece is light enough, as any single fight is."""
    weapons, opponents = block
    try:
        MATCHUPS.check_size(_USUAL_FIGHT, _with_lists(_USUAL_INPUTS, block))
    except TooHeavy:
        if len(opponents) > 1:
            half = len(opponents) // 2
            halves = GearLists(weapons, opponents[:half]), GearLists(weapons, opponents[half:])
        else:
            half = len(weapons) // 2
            halves = GearLists(weapons[:half], opponents), GearLists(weapons[half:], opponents)
        for each in halves:
            yield from _halved(each)
    else:
        yield block


def _with_lists(inputs: Any, gear: GearLists) -> Any:
    return replace(inputs, weapons=gear.weapons, opponents=gear.opponents)


def _even_runs(count: int, most: int) -> list[range]:
    runs = ceil(count / most)
    return [range(*ends) for ends in pairwise(count * run // runs for run in range(runs + 1))]
