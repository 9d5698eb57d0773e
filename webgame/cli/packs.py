"""`webgame packs`: the host's commands on a server's packs. They work with the workshop off too."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime

import click

from webgame.cli.folder import data_dir_option, environment, explained, none_there, yes_option
from webgame.packs import admin
from webgame.packs.admin import PackSummary
from webgame.packs.packs import Packs
from webgame.storage import location
from webgame.storage.lazy import LazyDatabase


@click.group()
def packs() -> None:
    """List the workshop's packs, or delete one.

    The server may be running. Give these commands the same WEBGAME_ settings as the server has.
    A PACK is its id, or any of its addresses.
    """


@packs.command("list")
@data_dir_option
def list_packs(data_dir: str | None) -> None:
    """List every pack, the oldest first. One that is published is at /packs/ID."""
    with _opened(data_dir) as (_, found):
        click.echo(f"{'id':12}  last edited  published     size  title")
        for pack in found:
            day = datetime.fromtimestamp(pack.changed, UTC).date()
            published = "yes" if pack.is_published else "no"
            click.echo(f"{pack.id}  {day}   {published:9}  {pack.length:7,}  {pack.title}")


@packs.command()
@click.argument("pack")
@data_dir_option
@yes_option
def delete(pack: str, data_dir: str | None, yes: bool) -> None:
    """Delete PACK for good: its draft, and what was published."""
    with _opened(data_dir) as (opened, every):
        found = admin.find(every, pack)
        name = f"{found.title} ({found.id})"
        if not yes:
            click.confirm(f"Delete {name}? Only a backup can bring it back.", abort=True)
        opened.delete(found.id)
    click.echo(f"Deleted {name}.")


@contextmanager
def _opened(data_dir: str | None) -> Iterator[tuple[Packs, list[PackSummary]]]:
    place = location.database_of(environment(data_dir))
    with explained("Nothing was changed"), closing(LazyDatabase(place)) as database:
        if not (found := admin.summaries(database)):
            raise none_there("packs", place)
        yield Packs(database), found
