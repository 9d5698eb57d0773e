import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings

from tests.site import make_app
from webgame.odds.pool import SolverPool

hypothesis_settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def solvers():
    """One worker for every test, as starting one takes longer than most tests do."""
    shared = SolverPool()
    yield shared
    shared.close()


@pytest.fixture
def app(tmp_path, solvers):
    return make_app(tmp_path / "data", solvers)


@pytest.fixture
def client(app):
    return app.test_client()
