"""The dates that have a daily, and their calendar."""

from calendar import Calendar
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta

from webgame.rules.errors import InputError, quoted

FIRST = date(2000, 1, 1)


class NoSuchDate(InputError):
    """A date that cannot be read, or that has no daily."""


def now() -> datetime:
    return datetime.now(UTC)


def read_date(text: str, today: date) -> date:
    try:
        day = date.fromisoformat(text)
    except ValueError:
        raise NoSuchDate(f"{quoted(text)} is not a date. Write it like {today}.") from None
    if day < FIRST:
        raise NoSuchDate(f"The dailies start on {spelled(FIRST)}.")
    return day


def spelled(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B} {day.year}"


@dataclass(frozen=True)
class Month:
    """The calendar's page around one date."""

    day: date
    last_open: date

    @property
    def weeks(self) -> list[list[date | None]]:
        """The weeks from Monday, with None for the days of other months."""
        weeks = Calendar().monthdatescalendar(self.day.year, self.day.month)
        return [[day if day.month == self.day.month else None for day in week] for week in weeks]

    @property
    def before(self) -> date | None:
        day = self.day.replace(day=1) - timedelta(1)
        return day if day >= FIRST else None

    @property
    def after(self) -> date | None:
        day = (self.day.replace(day=1) + timedelta(31)).replace(day=1)
        return day if day <= self.last_open else None
