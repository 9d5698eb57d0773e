"""`webgame backup` and `webgame restore`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from webgame import settings
from webgame.cli.folder import data_dir_option, environment
from webgame.groups.errors import Unavailable
from webgame.groups.location import FILE_NAME
from webgame.rules.errors import InputError
from webgame.rules.words import counted

if TYPE_CHECKING:  # It loads SQLAlchemy, which `webgame --help` should not wait for.
    from webgame.backup.transfer import Summary

_file_argument = click.argument("file", type=click.Path(path_type=Path))


@click.command()
@_file_argument
@data_dir_option
@click.option("--replace", is_flag=True, help="Overwrite FILE if it exists.")
def backup(file: Path, data_dir: str | None, replace: bool) -> None:
    """Save a server's groups, keys and adventures to FILE.

    The server may be running. Give this command the same WEBGAME_ settings as the server has.
    """
    from webgame.backup import transfer

    environ = environment(data_dir)
    with _explained("No backup was written"):
        summary = transfer.save(environ, file.expanduser(), replace=replace)
    _report("Saved", summary, f"from {settings.data_dir(environ)} to {file}. Keep it private.")


@click.command()
@_file_argument
@data_dir_option
@click.option("--replace", is_flag=True, help="Overwrite the keys, groups and adventures there.")
def restore(file: Path, data_dir: str | None, replace: bool) -> None:
    """Bring back the groups, keys and adventures in FILE.

    Stop the server first. Without --replace, nothing that it holds is overwritten.
    """
    from webgame.backup import transfer

    environ = environment(data_dir)
    with _explained("The backup was not restored"):
        summary = transfer.restore(environ, file.expanduser(), replace=replace)
    _report("Restored", summary, f"to {settings.data_dir(environ)}. Now start the server anew.")


@contextmanager
def _explained(outcome: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        raise InputError(f"{outcome}. {error.strerror or error}{where}.") from None
    except Unavailable as error:
        damaged = any(sign in str(error) for sign in ("not a database", "malformed"))
        advice = f" Move {FILE_NAME}* out of the data folder, then restore." if damaged else ""
        raise InputError(f"{outcome}. {str(error).rstrip('.')}.{advice}") from None


def _report(verb: str, summary: "Summary", ending: str) -> None:
    for warning in summary.warnings:
        click.echo(f"Warning: {warning}", err=True)
    groups, members = counted(summary.groups, "group"), counted(summary.members, "member")
    adventures = counted(summary.adventures, "adventure")
    click.echo(f"{verb} the keys, {groups} with {members}, and {adventures} {ending}")
