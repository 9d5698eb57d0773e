"""`webgame serve`: runs the site."""

import gc
import io
import logging
import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from ipaddress import ip_address

import click
from waitress.server import create_server

from webgame.cli import network
from webgame.cli.folder import data_dir_option, environment
from webgame.settings import Settings, setting_warnings
from webgame.web.app import build_app

THREADS = 16
"""Enough that those waiting for the solver or the database leave some for moves."""
CONNECTIONS = 2000
MAX_BODY = 2**20
"""Refused before it is read. The app's own, smaller limit has the friendlier message."""
MAX_HEADERS = 2**16


@click.command()
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="0.0.0.0 lets phones on the same network join.",
)
@click.option(
    "--port",
    default=8000,
    type=click.IntRange(0, 65535),
    show_default=True,
    help="0 picks a free one.",
)
@data_dir_option
def serve(host: str, port: int, data_dir: str | None) -> None:
    """Serve the games, and print their address."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # It reports every short wait.

    with network.listen(host, port) as listener:
        settings = Settings.load(environment(data_dir))
        app = build_app(settings)
        server = create_server(
            app,
            sockets=[listener],
            threads=THREADS,
            connection_limit=_connection_limit(),
            asyncore_use_poll=True,  # select() fails past 1,024 sockets.
            max_request_body_size=MAX_BODY,
            max_request_header_size=MAX_HEADERS,
            clear_untrusted_proxy_headers=False,  # The app decides, as on any other server.
        )
        gc.freeze()  # Nothing made so far will be garbage, so collections need not walk it.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with closing(app.extensions["solvers"]), suppress(KeyboardInterrupt):
            click.echo("\n".join(_welcome(listener, settings)))
            for doubt in setting_warnings(os.environ):
                click.echo(f"Warning: {doubt}", err=True)
            server.run()  # On an interrupt it lets running requests finish, and returns.


def _welcome(listener: socket.socket, settings: Settings) -> Iterator[str]:
    host, port = listener.getsockname()[:2]
    bound = ip_address(host)
    here = network.url_of("127.0.0.1" if bound.is_unspecified else host, port)
    yield f"Pips & Peril is at {here}"
    if settings.public_url:
        yield f"Its public address is {settings.public_url}/"
    if not bound.is_loopback:
        hosts = network.likeliest_first(network.interfaces()) if bound.is_unspecified else [host]
        yield from _for_phones([network.url_of(host, port) for host in hosts])
        if settings.proxies:
            yield "With WEBGAME_PROXIES set, let only your proxy reach this port."
    elif not settings.public_url:
        yield "Only this machine can reach it. For phones on your network, add --host 0.0.0.0."
    yield f"Data is kept in {settings.data_dir}. Press Ctrl-C to stop."


def _for_phones(urls: list[str]) -> Iterator[str]:
    if not urls:
        yield "This machine seems to be on no network, so phones cannot reach it yet."
        return
    yield f"Phones on the same network can use {urls[0]}"
    yield "Open that address yourself too, so that the links you share lead there."
    with suppress(UnicodeError):  # A console that cannot draw it.
        yield from _qr_code(urls[0])
    if urls[1:]:
        yield f"If it does not open, try {' or '.join(urls[1:])}"


def _qr_code(url: str) -> list[str]:
    import segno

    drawn = io.StringIO()
    segno.make_qr(url).terminal(drawn, compact=True)
    drawn.getvalue().encode(sys.stdout.encoding)
    # Its blocks are the light squares, so it must not take a light terminal's colours.
    return [click.style(row, "bright_white", "black") for row in drawn.getvalue().splitlines()]


def _connection_limit() -> int:
    """As many as the system allows, less some files for everything else."""
    if sys.platform == "win32":
        return 500  # It has only select(), which takes 512.
    import resource

    spare = 100
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = CONNECTIONS + spare
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(files - spare, THREADS)
