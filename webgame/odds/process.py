"""The worker process: both ends of the pipe.

It is a plain subprocess. `multiprocessing` would run the parent's main script again, which
breaks any script that has no `__main__` guard, and forking is unsafe in a threaded server.
"""

import os
import pickle
import subprocess
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread, Timer
from typing import IO

from webgame.odds.errors import Busy
from webgame.rules.errors import InputError

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_NICENESS = 5


class Process:
    """Runs one job at a time. A job is a pickled function with its arguments."""

    def __init__(self) -> None:
        self._child = subprocess.Popen(
            [_python(), "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # One core, and no more.
            start_new_session=True,  # Ctrl-C is for the parent, whose end is this one's too.
        )

    @property
    def alive(self) -> bool:
        return self._child.poll() is None

    def ask(self, job: bytes, deadline: float) -> bytes:
        """The job's pickled result. The process is killed if it takes too long."""
        assert self._child.stdin
        assert self._child.stdout
        timer = Timer(deadline, self._child.kill)
        timer.daemon = True
        timer.start()
        try:
            _send(self._child.stdin, job)
            error, result = _receive(self._child.stdout), _receive(self._child.stdout)
        except (OSError, EOFError, ValueError):
            self.close()
            raise Busy("The odds could not be worked out in time. Try again shortly.") from None
        finally:
            timer.cancel()
        if error:
            raise pickle.loads(error)
        return result

    def close(self) -> None:
        self._child.kill()
        self._child.wait()
        for pipe in filter(None, (self._child.stdin, self._child.stdout)):
            with suppress(OSError):
                pipe.close()


def serve() -> None:
    """The worker's main loop."""
    replies = os.fdopen(os.dup(1), "wb")
    sys.stdout = sys.stderr  # So that a stray print cannot garble a reply.
    if hasattr(os, "nice"):
        os.nice(_NICENESS)  # Players' moves come first.
    jobs: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(jobs,), daemon=True).start()
    while True:
        for part in _run(jobs.get()):
            _send(replies, part)


def _listen(jobs: SimpleQueue[bytes]) -> None:
    """The pipe closes however the parent ends, and that ends the worker, even in mid-job."""
    with suppress(EOFError, OSError):
        while True:
            jobs.put(_receive(sys.stdin.buffer))
    os._exit(0)


def _run(job: bytes) -> tuple[bytes, bytes]:
    """An error, or else a result."""
    try:
        function, arguments = pickle.loads(job)
        return b"", pickle.dumps(function(*arguments))
    except InputError as error:
        return pickle.dumps(error), b""
    except Exception:
        return pickle.dumps(RuntimeError(f"The worker failed.\n{traceback.format_exc()}")), b""


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(8))
    pipe.write(message)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    header = pipe.read(8)
    message = pipe.read(int.from_bytes(header))
    if len(header) < 8 or len(message) < int.from_bytes(header):
        raise EOFError
    return message


def _python() -> str:
    """Under uWSGI or mod_wsgi, `sys.executable` is the server and not an interpreter."""
    if Path(sys.executable or "").name.lower().startswith(("python", "pypy")):
        return sys.executable
    places = ("bin/python3", "Scripts/python.exe", "python.exe")
    found = (path for place in places if (path := Path(sys.exec_prefix, place)).exists())
    return str(next(found, sys.executable))
