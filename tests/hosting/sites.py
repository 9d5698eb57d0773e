"""A data folder with its settings, for the commands and the app alike."""

from click.testing import CliRunner

from tests.server import ROOT
from tests.site import make_app
from webgame.adventures.library import Library
from webgame.cli import main
from webgame.settings import NAMES

STORY = (ROOT / "tests/fixtures/adventure-v1.toml").read_bytes()


class Site:
    def __init__(self, folder, solvers, **settings):
        self.folder, self.solvers, self.settings = folder, solvers, settings
        self._apps = []
        """Kept, or SQLite's -wal and -shm files would vanish when a dropped app is collected."""

    def run(self, *arguments, status=0, typed=None):
        environ = {f"WEBGAME_{name}": self.settings.get(name) for name in NAMES}
        flags = [*map(str, arguments), "--data-dir", str(self.folder)]
        result = CliRunner().invoke(main, flags, typed, environ, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    def refuses(self, *arguments):
        """Its message, having checked that nothing changed, and nothing new was left."""
        before = self.files(), self.paths()
        message = self.run(*arguments, status=2)
        assert (self.files(), self.paths()) == before
        return message

    def paths(self):
        return {path for path in (self.folder, *self.folder.rglob("*")) if path.exists()}

    def start(self):
        self._apps.append(make_app(self.folder, self.solvers, **self.settings))
        return self._apps[-1]

    def files(self):
        paths = (p for p in self.folder.rglob("*") if p.is_file() and "sqlite3" not in p.name)
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in paths}

    def playable(self):
        return {e.slug for e in Library(self.folder / "adventures").entries() if e.adventure}

    def add_adventure(self, name="Écluse.toml", content=STORY):
        (self.folder / "adventures").mkdir(parents=True, exist_ok=True)
        (self.folder / "adventures" / name).write_bytes(content)


def move_to(device, app):
    """The same browser, with another server now at the same address."""
    device.client.application = app
    return device


def export(master):
    return master.client.get(f"{master.table}/export.json").json
