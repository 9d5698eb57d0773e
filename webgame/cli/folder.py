"""What the commands on a server's data share: the `--data-dir` flag, and how they fail."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import click

from webgame.rules.errors import InputError
from webgame.storage.errors import Damaged, Unavailable
from webgame.storage.location import DATABASE_FILE, SAME_SETTINGS

data_dir_option = click.option(
    "--data-dir",
    metavar="FOLDER",
    help="Where keys, groups, packs and adventures are kept.  [default: WEBGAME_DATA_DIR, "
    "or your user's data folder]",
)
yes_option = click.option("--yes", is_flag=True, help="Do not ask first.")


def environment(data_dir: str | None) -> Mapping[str, str]:
    return {**os.environ, "WEBGAME_DATA_DIR": data_dir} if data_dir else os.environ


def none_there(what: str, place: Path | str) -> InputError:
    """The refusal for a database with no groups or no packs, which may well be the wrong one."""
    where = "the database" if isinstance(place, str) else place.parent
    return InputError(f"There are no {what} in {where}. {SAME_SETTINGS}")


@contextmanager
def explained(outcome: str) -> Iterator[None]:
    """Turns a failure of the disk or the database into a refusal that begins with `outcome`."""
    try:
        yield
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        raise InputError(f"{outcome}. {error.strerror or error}{where}.") from None
    except Unavailable as error:
        damaged = isinstance(error, Damaged)
        advice = f" Move {DATABASE_FILE}* out of the data folder, then restore." if damaged else ""
        raise InputError(f"{outcome}. {str(error).rstrip('.')}.{advice}") from None
