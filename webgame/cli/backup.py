"""`webgame backup` and `webgame restore`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from webgame.cli.folder import data_dir_option, environment, explained
from webgame.rules.words import counted
from webgame.storage import location

if TYPE_CHECKING:  # It loads SQLAlchemy, which `webgame --help` should not wait for.
    from webgame.storage.backup import BackupSummary

_file_argument = click.argument("file", type=click.Path(path_type=Path))


@click.command()
@_file_argument
@data_dir_option
@click.option("--replace", is_flag=True, help="Overwrite FILE if it exists.")
def backup(file: Path, data_dir: str | None, replace: bool) -> None:
    """Save a server's groups, packs, keys and adventures to FILE.

    The server may be running. Give this command the same WEBGAME_ settings as the server has.
    """
    from webgame.storage import backup as backups

    environ = environment(data_dir)
    with explained("No backup was written"):
        summary = backups.save(environ, file.expanduser(), replace=replace)
    _report("Saved", summary, f"from {location.data_dir(environ)} to {file}. Keep it private.")


@click.command()
@_file_argument
@data_dir_option
@click.option("--replace", is_flag=True, help="Overwrite what the server holds.")
def restore(file: Path, data_dir: str | None, replace: bool) -> None:
    """Bring back the groups, packs, keys and adventures in FILE.

    Stop the server first. Without --replace, nothing that it holds is overwritten.
    """
    from webgame.storage import backup as backups

    environ = environment(data_dir)
    with explained("The backup was not restored"):
        summary = backups.restore(environ, file.expanduser(), replace=replace)
    _report("Restored", summary, f"to {location.data_dir(environ)}. Now start the server anew.")


def _report(verb: str, summary: "BackupSummary", ending: str) -> None:
    for warning in summary.warnings:
        click.echo(f"Warning: {warning}", err=True)
    groups, members = counted(summary.groups, "group"), counted(summary.members, "member")
    packs, adventures = counted(summary.packs, "pack"), counted(summary.adventures, "adventure")
    click.echo(f"{verb} the keys, {groups} with {members}, {packs}, and {adventures} {ending}")
