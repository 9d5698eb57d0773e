"""`webgame serve`: runs the site."""

import os

import click
from waitress.server import create_server

from webgame.web import create_app


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", default=8000, type=click.IntRange(0, 65535), show_default=True)
@click.option("--data-dir")
def serve(host: str, port: int, data_dir: str | None) -> None:
    """Serve the games, and print their address."""
    if data_dir:
        os.environ["WEBGAME_DATA_DIR"] = data_dir
    server = create_server(create_app(), host=host, port=port, threads=16)
    click.echo(f"Pips & Peril is at http://{host}:{getattr(server, 'effective_port', port)}/")
    server.run()
