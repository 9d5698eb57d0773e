"""`webgame groups`: the host's commands on a server's groups.

Flask and SQLAlchemy are imported where they are needed, as `webgame --help` should not wait.
"""

from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import click

from webgame.cli.folder import data_dir_option, environment, explained, none_there, yes_option
from webgame.groups import admin, links
from webgame.groups.transactions import Groups
from webgame.rules.words import counted
from webgame.settings import Settings
from webgame.storage import location
from webgame.storage.keys import given_keys, keys_in_use

_group_argument = click.argument("group")


@click.group()
def groups() -> None:
    """List groups, issue a game master's link, or delete a group.

    The server may be running. Give these commands the same WEBGAME_ settings as the server has.
    A GROUP is its id, its name, or the address of any of its pages.
    """


@groups.command("list")
@data_dir_option
def list_groups(data_dir: str | None) -> None:
    """List every group, the oldest first."""
    with _opened(data_dir) as (_, opened):
        found = admin.summaries(opened)
    click.echo(f"{'id':12}  last active  members  name (game master)")
    for group, master, members, active in found:
        click.echo(f"{group.id}  {active}   {members:7}  {group.name} ({master.nickname})")


@groups.command()
@_group_argument
@data_dir_option
def link(group: str, data_dir: str | None) -> None:
    """Issue a new private link for the game master of GROUP.

    Their old link stops working, their devices are signed out, and the group's log says so.
    """
    from webgame.web.app import build_app

    with _opened(data_dir) as (settings, opened):
        found = admin.find(opened, group).group
        routes = build_app(settings).url_map.bind("")
        master = admin.renew_masters_link(opened, found.id)
    secret = links.private_link(opened.key, master)
    path = routes.build(
        "groups.enter", {"group_id": found.id, "member_id": master.id, "secret": secret}
    )
    click.echo(f"Send this to {master.nickname}, the game master of {found.name}, and nobody else:")
    click.echo(settings.public_url + path)
    if not settings.public_url:
        click.echo("Put the site's address in front of it, such as http://192.168.1.20:8000.")


@groups.command()
@_group_argument
@data_dir_option
@yes_option
def delete(group: str, data_dir: str | None, yes: bool) -> None:
    """Delete GROUP for good, with its members and results."""
    with _opened(data_dir) as (_, opened):
        found = admin.find(opened, group)
        name = f"{found.group.name} ({found.group.id}), with {counted(found.members, 'member')}"
        if not yes:
            click.confirm(f"Delete {name}? Only a backup can bring it back.", abort=True)
        admin.delete(opened, found.group.id)
    click.echo(f"Deleted {name}.")


@groups.command("accept-key")
@data_dir_option
@yes_option
def accept_key(data_dir: str | None, yes: bool) -> None:
    """Go on with a new dice key, when the groups' own is gone for good.

    Groups keep their members and results, but every invitation and private link changes.
    """
    from webgame.storage import key_check
    from webgame.storage.database import Database

    environ = environment(data_dir)
    with explained("Nothing was changed"), closing(Database(_location_of(environ))) as database:
        key = (keys_in_use(environ, make=False) or given_keys(environ)).dice_key
        if key and key_check.fits(database, key.encode()):
            click.echo("Nothing was changed, as this server has its groups' key.")
            return
        if not yes:
            question = "Every invitation and private link will stop working. Is the old key gone?"
            click.confirm(question, abort=True)
        database.migrate()
        keys = keys_in_use(environ, make=True)
        assert keys
        with database.transaction("exclusive") as connection:
            key_check.keep(connection, keys.dice_key.encode())
    click.echo(
        "The groups now use this server's dice key. Make a backup under a new name. Then send each "
        "game master a link from `webgame groups link`, and they can issue their members' links."
    )


@contextmanager
def _opened(data_dir: str | None) -> Iterator[tuple[Settings, Groups]]:
    environ = environment(data_dir)
    with explained("Nothing was changed"):
        place = _location_of(environ)
        settings = Settings.load(environ)
        with closing(Groups(place, settings.dice_key)) as opened:
            yield settings, opened


def _location_of(environ: Mapping[str, str]) -> Path | str:
    """The server's database. A wrong folder must not get new keys and an empty one."""
    from webgame.storage.key_check import holds_groups

    place = location.database_of(environ)
    if not (location.in_use(place) and holds_groups(place)):
        raise none_there("groups", place)
    return place
