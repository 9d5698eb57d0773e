"""The time zones that a group can keep."""

from functools import cache
from zoneinfo import available_timezones

from webgame.rules.errors import Unreadable, quoted

_REGIONS = ("Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")


def read_zone(text: str) -> str:
    if text not in _zones():
        raise Unreadable(
            f"There is no time zone {quoted(text)}. Pick a city that keeps your time.", field="zone"
        )
    return text


def zones_by_region() -> dict[str, list[str]]:
    """The list to pick from, beside UTC."""
    return {r: sorted(zone for zone in _zones() if zone.startswith(f"{r}/")) for r in _REGIONS}


@cache
def _zones() -> set[str]:
    """The IANA names, less those such as EST, which people wrongly expect to keep summer time."""
    return {zone for zone in available_timezones() if "/" in zone or zone in ("UTC", "GMT")}
