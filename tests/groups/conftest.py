import pytest

from tests.groups.browsing import Evening
from tests.groups.dice import dice  # noqa: F401
from tests.groups.party import KEY, Clock, Party
from tests.postgres import postgres, postgres_url  # noqa: F401
from tests.site import make_app
from webgame.groups.transactions import Groups


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    """An empty database of each kind in turn, so that a test of the store runs on both."""
    if request.param == "sqlite":
        return tmp_path / "groups.sqlite3"
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def groups(location, clock):
    groups = Groups(location, KEY, clock)
    yield groups
    groups.close()


@pytest.fixture
def master_plays():
    """Whether Gwen is a player too. A file of tests can override it."""
    return False


@pytest.fixture
def party(groups, master_plays):
    return Party(groups, plays=master_plays)


@pytest.fixture
def app(tmp_path, solvers, clock):
    app = make_app(tmp_path / "data", solvers)
    app.extensions["groups"].clock = clock
    yield app
    app.extensions["groups"].close()


@pytest.fixture
def evening(app, master_plays):
    return Evening(app, master_plays)
