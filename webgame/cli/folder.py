"""The `--data-dir` flag, for the commands that use a server's data."""

import os
from collections.abc import Mapping

import click

data_dir_option = click.option(
    "--data-dir",
    metavar="FOLDER",
    help="Where keys, groups and adventures are kept.  [default: WEBGAME_DATA_DIR, "
    "or your user's data folder]",
)


def environment(data_dir: str | None) -> Mapping[str, str]:
    return {**os.environ, "WEBGAME_DATA_DIR": data_dir} if data_dir else os.environ
