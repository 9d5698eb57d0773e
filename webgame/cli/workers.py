"""Granian's worker processes: how they start, and how they end with the server."""

import atexit
import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from threading import Thread

from flask import Flask
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings
from granian.log import LogLevels

from webgame.cli import asgi

CONNECTIONS = 2000
"""How many connections each worker holds."""
STOP_SECONDS = 5
"""How long a stop waits for the requests under way."""

_set_up_logging = partial(logging.basicConfig, format="%(asctime)s %(levelname)s %(message)s")


def run(
    build: Callable[[], Flask], host: str, port: int, workers: int, on_ready: Callable[[], None]
) -> None:
    """Serves until a signal stops it. Each worker calls `build`, which must be picklable."""
    _set_up_logging()
    server = Granian(
        "webgame",
        address=host,
        port=port,
        workers=workers,
        interface=Interfaces.ASGI,
        http=HTTPModes.http1,
        websockets=False,
        http1_settings=HTTP1Settings(
            header_read_timeout=asgi.TIMEOUT * 1000, max_buffer_size=asgi.MAX_HEADERS
        ),
        backpressure=_connection_limit(),
        workers_kill_timeout=STOP_SECONDS,
        log_level=LogLevels.error,
        log_dictconfig={"loggers": {}},  # To our log, and not to standard output.
    )
    built, report = multiprocessing.Pipe(duplex=False)

    def await_workers() -> None:
        _pin_to_cores([built.recv() for _ in range(server.workers)])
        _await_listener(host, port)
        on_ready()

    if sys.platform != "win32":  # Granian would restart its workers when the terminal closes.
        under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        on_hangup = signal.SIG_IGN if under_nohup else server.signal_handler_interrupt
        server.on_startup(partial(signal.signal, signal.SIGHUP, on_hangup))
    Thread(target=await_workers, daemon=True).start()
    server.serve(target_loader=partial(_start_worker, build, report), wrap_loader=False)


def _start_worker(build: Callable[[], Flask], report: Connection) -> asgi.BufferedWSGI:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Both until Granian sets its own.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_exit_with_parent, daemon=True).start()
    _set_up_logging()
    app = build()
    gc.freeze()  # Nothing made so far will be garbage, so collections need not walk it.
    gc.set_threshold(10_000)  # A full collection walks every cache, while all players wait.
    # Exit as a forked worker does: Granian's threads can abort while Python shuts down.
    atexit.register(os._exit, 0)
    if poster := app.extensions.get("discord"):
        poster.start()
    report.send(os.getpid())
    return asgi.BufferedWSGI(app, on_stop=partial(_stop_worker, app))


def _stop_worker(app: Flask) -> None:
    if poster := app.extensions.get("discord"):
        poster.stop()
    app.extensions["balance"].close()
    app.extensions["solvers"].close()


def _pin_to_cores(pids: list[int]) -> None:
    """Keeps each worker on one core, if there is a worker for every core.

    Python runs one thread at a time, and switching between threads on two busy cores is slow.
    """
    if sys.platform == "linux" and len(cores := os.sched_getaffinity(0)) == len(pids):
        for pid, core in zip(pids, cores, strict=True):
            with suppress(OSError):  # A sandbox may forbid it, which costs only speed.
                for thread in os.listdir(f"/proc/{pid}/task"):
                    os.sched_setaffinity(int(thread), {core})


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _await_listener(host: str, port: int) -> None:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    while True:
        try:
            return socket.create_connection((host, port), timeout=1).close()
        except ConnectionRefusedError:
            time.sleep(0.01)
        except OSError:  # A firewall, say, which tells nothing about the workers.
            return None


def _connection_limit() -> int:
    """As many connections as the system allows, less some files for everything else."""
    if sys.platform == "win32":
        return CONNECTIONS
    import resource

    spare = 100
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = CONNECTIONS + spare
    files = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(files - spare, asgi.THREADS)
