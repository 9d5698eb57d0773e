"""The errors for stored data that cannot be reached."""


class Unavailable(Exception):
    """The database is down, full or unusable. The message is for the host, not for players."""


class Damaged(Unavailable):
    """The SQLite file is corrupt, or is not a database."""
