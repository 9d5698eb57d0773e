"""A real, throwaway PostgreSQL on a private socket. Import both fixtures where they are needed."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import pytest


def find_binaries():
    on_path = shutil.which("initdb")
    debian = sorted(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3])
    )
    initdb = on_path or (debian and debian[-1])
    return Path(initdb).resolve().parent if initdb else None


class Postgres:
    def __init__(self, binaries):
        self.binaries = binaries
        # Not under pytest's own folder: a socket's path must be short, and its owner may differ.
        self.folder = Path(tempfile.mkdtemp(prefix="webgame-pg-"))
        self.user = {}
        self.numbers = count()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            import pwd

            nobody = pwd.getpwnam("nobody")
            self.user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
        self.run("initdb", "-U", "webgame", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")

    def run(self, program, *arguments):
        done = subprocess.run(
            [self.binaries / program, "-D", self.folder / "data", *arguments],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=120,
            **self.user,
        )
        assert done.returncode == 0, done.stdout + done.stderr

    def start(self):
        options = f"-k {self.folder} -p 5432 -c listen_addresses= -c fsync=off"
        self.run("pg_ctl", "start", "-w", "-l", self.folder / "log", "-o", options)

    def stop(self):
        self.run("pg_ctl", "stop", "-w", "-m", "fast")

    def url(self, name):
        return f"postgresql://webgame@/{name}?host={self.folder}&port=5432"

    def new_database(self):
        """The URL of an empty database."""
        import psycopg

        name = f"test_{next(self.numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


@pytest.fixture(scope="session")
def postgres():
    binaries = find_binaries() if os.name == "posix" else None
    if not binaries:
        reason = "PostgreSQL is not installed (no initdb), so the tests on it did not run."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    server = Postgres(binaries)
    try:
        server.start()
        yield server
        server.stop()
    finally:
        shutil.rmtree(server.folder)


@pytest.fixture
def postgres_url(postgres):
    return postgres.new_database()
