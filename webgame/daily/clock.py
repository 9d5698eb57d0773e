"""The player's own date and time, in the time zone that `static/js/daily.js` reports.

A zone is written as its name, `~`, and its minutes east of UTC, as in `Asia/Tokyo~540`. The name
follows daylight saving, and the minutes stand in for a name that this server does not know.
"""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from math import ceil
from typing import Self
from zoneinfo import ZoneInfo, available_timezones

from webgame.daily import dates
from webgame.rules.words import counted

DEFAULT_ZONE = "UTC~0"

_ZONE = re.compile(r"([\w/+:-]{0,64})~(-?\d{1,3})", re.ASCII)
_WESTMOST, _EASTMOST = -12 * 60, 14 * 60
_known_names = cache(available_timezones)


@dataclass(frozen=True)
class PlayerClock:
    """One moment in one time zone."""

    now: datetime
    zone: str = DEFAULT_ZONE

    @classmethod
    def in_zone(cls, *reported: str) -> Self:
        """The present moment, in the first of these zones that can be read."""
        return cls(dates.now(), next(filter(_read_zone, reported), DEFAULT_ZONE))

    @property
    def today(self) -> date:
        return self._local.date()

    @property
    def latest_date_on_earth(self) -> date:
        return (self.now.astimezone(UTC) + timedelta(minutes=_EASTMOST)).date()

    @property
    def midnight_in_words(self) -> str:
        return "00:00 UTC" if self.zone == DEFAULT_ZONE else "your midnight"

    def offset(self, zone: str) -> timedelta:
        """How far east of UTC a zone is at this moment."""
        return self.now.astimezone(_read_zone(zone) or UTC).utcoffset() or timedelta()

    def days_ahead_of(self, zone: str) -> int:
        """The most by which the date here can be later than the date in another zone."""
        return max(0, ceil((self.offset(self.zone) - self.offset(zone)) / timedelta(1)))

    def seconds_until(self, day: date) -> int:
        """The seconds until a date begins here. A day may have 23 or 25 hours."""
        start = datetime.combine(day, time(), self._local.tzinfo)
        return ceil(start.timestamp() - self.now.timestamp())

    def time_until(self, day: date) -> str:
        """The wait for a date in words, such as "3 hours 1 minute"."""
        hours, minutes = divmod(ceil(self.seconds_until(day) / 60), 60)
        parts = [(hours, "hour"), (minutes, "minute")]
        return " ".join(counted(count, unit) for count, unit in parts if count)

    @property
    def tomorrow(self) -> date:
        return self.today + timedelta(1)

    @property
    def _local(self) -> datetime:
        return self.now.astimezone(_read_zone(self.zone) or UTC)


def _read_zone(text: str) -> tzinfo | None:
    if text == DEFAULT_ZONE:
        return UTC
    if not (found := _ZONE.fullmatch(text)):
        return None
    name, minutes = found[1], int(found[2])
    if name in _known_names():
        return ZoneInfo(name)
    return timezone(timedelta(minutes=minutes)) if _WESTMOST <= minutes <= _EASTMOST else None
