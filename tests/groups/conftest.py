import pytest

from tests.postgres import postgres, postgres_url  # noqa: F401
from webgame.groups.storage.database import Database


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """An empty database of each kind in turn."""
    if request.param == "sqlite":
        return tmp_path / "groups.sqlite3"
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def database(location):
    database = Database(location)
    yield database
    database.close()
