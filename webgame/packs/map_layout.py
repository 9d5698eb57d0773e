"""Arranges linked blocks in rows, so that links run down the page and cross no block.

It is the usual layered method: set aside the links that close a loop, give each block a row, give
a long link a lane in each row that it passes, and move everything towards what it is linked to.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from statistics import fmean

ROW_WIDTH = 1080
"""The width at which a row is full, and further blocks go to a later one."""
GAP = 16
_MARGIN = 16
MAX_LANES = 30
"""The most lanes in a row."""
MAX_SPANS = 8000
"""The most rows that all links together may span."""
_LANE_GAP = 12
_ROW_GAP = 40
_SWEEPS = 3


@dataclass(eq=False)
class MapBlock:
    """A rectangle to be placed, or with no size a lane. `x` is its middle and `y` its top."""

    width: int = 0
    height: int = 0
    x: float = 0
    y: int = 0
    row: int = 0
    floor: int = 0
    """The bottom of its row."""
    above: list["MapBlock"] = field(default_factory=list, repr=False)
    below: list["MapBlock"] = field(default_factory=list, repr=False)


Link = tuple[MapBlock, MapBlock]
_Onward = Mapping[MapBlock, Sequence[MapBlock]]


@dataclass(frozen=True)
class MapLayout:
    width: int
    height: int
    lanes: Mapping[Link, Sequence[MapBlock]]
    """The lanes of each link, from the top down. In a tangle the longest links are left out."""


def arrange(blocks: Sequence[MapBlock], links: Sequence[Link], first: MapBlock | None) -> MapLayout:
    """Places the blocks: `first` at the top, and those that it does not lead to at the bottom."""
    onward: dict[MapBlock, list[MapBlock]] = {block: [] for block in blocks}
    for source, target in links:
        onward[source].append(target)
    reached = _nearest_first(first, onward) if first else []
    rows = _in_rows(reached, onward)
    rows += _in_rows([block for block in blocks if block not in reached], onward)
    for number, row in enumerate(rows):
        for block in row:
            block.row = number
    lanes = _add_lanes(rows, links)
    return MapLayout(_set_x(rows), _set_y(rows), lanes)


def _nearest_first(first: MapBlock, onward: _Onward) -> list[MapBlock]:
    found, seen = [first], {first}
    for block in found:
        found += [target for target in onward[block] if target not in seen]
        seen.update(onward[block])
    return found


def _without_loops(blocks: Sequence[MapBlock], onward: _Onward) -> _Onward:
    """The links among these blocks, less each that closes a loop with those before it."""
    bit = {block: 1 << number for number, block in enumerate(blocks)}
    leads_to = dict(bit)
    kept = {}
    for source in blocks:
        kept[source] = [t for t in onward[source] if t in bit and not leads_to[t] & bit[source]]
        gained = 0
        for target in kept[source]:
            gained |= leads_to[target]
        for block in blocks if gained else ():
            if leads_to[block] & bit[source]:
                leads_to[block] |= gained
    return kept


def _in_rows(blocks: Sequence[MapBlock], onward: _Onward) -> list[list[MapBlock]]:
    """Puts each block in the first row with room below all that lead to it, a branch at a time."""
    down = _without_loops(blocks, onward)
    waiting_for = Counter(target for targets in down.values() for target in targets)
    ready = [block for block in reversed(blocks) if not waiting_for[block]]
    highest: dict[MapBlock, int] = defaultdict(int)
    rows: list[list[MapBlock]] = []
    while ready:
        block = ready.pop()
        number = highest[block]
        while number < len(rows) and _width_of([*rows[number], block]) > ROW_WIDTH:
            number += 1
        if number == len(rows):
            rows.append([])
        rows[number].append(block)
        for target in reversed(down[block]):
            highest[target] = max(highest[target], number + 1)
            waiting_for[target] -= 1
            if not waiting_for[target]:
                ready.append(target)
    return rows


def _add_lanes(rows: list[list[MapBlock]], links: Sequence[Link]) -> dict[Link, list[MapBlock]]:
    """Adds lanes to the rows. Links from one block, or else to one block, share theirs."""

    def span(link: Link) -> int:
        return abs(link[0].row - link[1].row)

    leaving = Counter(link[0] for link in links if span(link) > 1)
    arriving = Counter(link[1] for link in links if span(link) > 1)
    in_row: list[dict[tuple[MapBlock, str], MapBlock]] = [{} for _ in rows]
    found, spans = {}, 0
    for link in sorted(links, key=span):
        source, target = link
        if target.row < source.row:
            upper, lower, shared = target, source, (target, "back to")
        else:
            upper, lower = link
            shared = (source, "from") if leaving[source] > arriving[target] else (target, "to")
        passed = in_row[upper.row + 1 : lower.row]
        if spans + span(link) > MAX_SPANS:
            break
        if any(len(lanes) == MAX_LANES and shared not in lanes for lanes in passed):
            continue
        spans += span(link)
        found[link] = [lanes.setdefault(shared, MapBlock()) for lanes in passed]
        for one, other in pairwise([upper, *found[link], lower]):
            if other not in one.below:
                one.below.append(other)
                other.above.append(one)
    for row, lanes in zip(rows, in_row, strict=True):
        row += lanes.values()
    return found


def _set_x(rows: list[list[MapBlock]]) -> int:
    """Sweeps down and up, moving each row towards the one before. Gives the whole width."""
    room = max(map(_width_of, rows))
    for row in rows:
        _spread(row, dict.fromkeys(row, room / 2), room)
    for downwards in [True, False] * _SWEEPS + [True]:
        for row in rows if downwards else reversed(rows):
            linked = {block: (block.above if downwards else block.below) for block in row}
            _spread(row, {b: fmean([n.x for n in linked[b] or [b]]) for b in row}, room)
    for row in rows:
        for block in row:
            block.x = round(block.x)
    return room


def _spread(row: list[MapBlock], wanted: Mapping[MapBlock, float], room: int) -> None:
    """Puts a row's blocks as near to where they are wanted as they can be without overlapping."""
    row.sort(key=wanted.__getitem__)
    offsets = _offsets(row)
    groups: list[list[float]] = []  # Blocks that touch, by where each wants the row to begin.
    for block, offset in zip(row, offsets, strict=True):
        groups.append([wanted[block] - offset])
        while len(groups) > 1 and fmean(groups[-2]) > fmean(groups[-1]):
            groups[-2:] = [groups[-2] + groups[-1]]
    spare = max(room - _width_of(row), 0)
    starts = [s for group in groups for s in [min(max(fmean(group), 0), spare)] * len(group)]
    for block, start, offset in zip(row, starts, offsets, strict=True):
        block.x = start + offset


def _offsets(row: Sequence[MapBlock]) -> list[float]:
    """The middle of each block, in a row that is packed tight."""
    ends = accumulate(map(_share, row))
    return [end - _share(block) / 2 for block, end in zip(row, ends, strict=True)]


def _share(block: MapBlock) -> int:
    return block.width + GAP if block.width else _LANE_GAP


def _width_of(row: Iterable[MapBlock]) -> int:
    return sum(map(_share, row))


def _set_y(rows: list[list[MapBlock]]) -> int:
    """Stacks the rows, further apart where links run far sideways. Gives the whole height."""
    top = floor = _MARGIN
    for row in rows:
        floor = top + max(block.height for block in row)
        for block in row:
            block.y, block.floor = top, floor
        sideways = max((abs(b.x - other.x) for b in row for other in b.below), default=0)
        top = floor + _ROW_GAP + round(sideways / 12)
    return floor + _MARGIN
