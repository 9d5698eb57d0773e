"""Where a server's database is."""

from pathlib import Path

FILE_NAME = "groups.sqlite3"


def database_location(url: str | None, data_dir: Path) -> Path | str:
    return url or data_dir / FILE_NAME


def in_use(location: Path | str) -> bool:
    """Whether there may be anything in it: the SQLite file is made with the first group."""
    try:
        return isinstance(location, str) or location.exists()
    except OSError:
        return True
