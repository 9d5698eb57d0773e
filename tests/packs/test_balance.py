"""The Balance tab, with a real child process."""

import os
import signal
import sys
import time
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from tests.formats import FIXTURES
from tests.packs.editing import Tab
from tests.packs.reporting import report_processes
from tests.packs.stories import story
from tests.postgres import postgres, postgres_url  # noqa: F401
from tests.server import eventually, running
from tests.site import make_app
from webgame.cli import main
from webgame.packs.balance import runner
from webgame.packs.balance.child import BalanceProcess
from webgame.packs.balance.model import BalanceJob, KeptReport
from webgame.packs.starters import EMPTY, starters
from webgame.web.middleware import rate_limits

pytestmark = [
    pytest.mark.service,
    pytest.mark.skipif(sys.platform != "linux", reason="It finds processes in /proc."),
]

EXAMPLE = starters()["example"]
ENDLESS = 10**6
"""More runs than any test waits for."""
ON_BOTH = pytest.mark.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture
def database_url(request):
    is_postgres = getattr(request, "param", "") == "postgresql"
    return request.getfixturevalue("postgres_url") if is_postgres else ""


@pytest.fixture
def new_worker(tmp_path, solvers, database_url):
    """Makes apps that share only the database."""
    apps = []

    def make(runs=ENDLESS, **settings):
        apps.append(make_app(tmp_path / "data", solvers, DATABASE_URL=database_url, **settings))
        apps[-1].extensions["balance"].runs = runs
        return apps[-1]

    yield make
    for app in apps:
        app.extensions["balance"].close()
        app.extensions["groups"].close()
    assert not report_processes(os.getpid())


@pytest.fixture
def skip_time(monkeypatch):
    """Moves on the clock that times a report, but not that of its lease."""
    skipped = []
    clock = SimpleNamespace(time=time.time, monotonic=lambda: time.monotonic() + sum(skipped))
    monkeypatch.setattr(runner, "time", clock)
    return skipped.append


def tab_of(app, source=EXAMPLE, key=None):
    key = key or app.extensions["packs"].create(source)
    return Tab.open(app.test_client(), f"/workshop/{key}/balance")


def status(tab):
    return tab.soup.select_one("[data-status]")["data-status"]


def when(tab, selector):
    """The page, reloaded until it has this."""

    def reload():
        time.sleep(0.2)  # The child has a lower priority than this loop.
        page = tab.at("/balance")
        return page.soup.select(selector) and page

    return eventually(reload)


def ended(tab):
    return when(tab, "[data-status]:not([data-status=running])")


def under_way(tab):
    """Starts a report, and gives its process once it has some figures."""
    when(tab.click("start"), "progress:not([value='0'])")
    (child,) = report_processes(os.getpid())
    return child


def figures(tab):
    return [cell.text for cell in tab.soup.select("tbody td")]


def printed(tmp_path, source, runs):
    """The figures that `webgame check` prints."""
    (tmp_path / "story.toml").write_text(source, "utf-8")
    text = (
        CliRunner().invoke(main, ["check", str(tmp_path / "story.toml"), f"--runs={runs}"]).stdout
    )
    rows = [line for line in text.splitlines() if line.startswith("  ")]
    return [cell.strip() for row in rows for cell in (row[-28:-14], row[-14:])]


def edit(tab, source):
    tab.client.application.extensions["packs"].change(tab.key, lambda p: p.edited(source, "Edit"))
    return tab.at("/balance")


@ON_BOTH
def test_a_report_has_the_commands_figures_and_is_kept_until_the_next(new_worker, tmp_path):
    tab = ended(tab_of(new_worker(runs=20)).click("start"))
    assert status(tab) == "finished"
    assert figures(tab) == printed(tmp_path, EXAMPLE, 20) != []
    link = tab.soup.select_one("[data-table=deaths] a")
    assert (link.text, link["href"]) == ("Rats", f"/workshop/{tab.key}/scenes/rats")
    assert not tab.soup.select("[data-outdated], button[value=start]")
    assert status(tab.send(tab.url, {"do": "start"})) == "finished"

    renamed = EXAMPLE.replace("scenes.rats", "scenes.mice").replace('go = "rats"', 'go = "mice"')
    later = edit(tab_of(new_worker(runs=20), key=tab.key), renamed)
    assert later.soup.select("[data-outdated]")
    assert figures(later) == figures(tab)
    assert later.words("[data-table=deaths] tbody th > span") == "Rats"
    assert not ended(later.click("start")).soup.select("[data-outdated]")


@pytest.mark.parametrize(
    ("source", "needs"),
    [(EMPTY, "story"), ("[[", "mending"), ("format = 9", "mending"), (story({"a": ""}), "mending")],
)
def test_a_draft_that_cannot_be_played_is_told_what_it_needs(new_worker, source, needs):
    tab = tab_of(new_worker(), source)
    assert tab.soup.select_one("[data-needs]")["data-needs"] == needs
    for button in ("start", "other"):
        refused = tab.send(tab.url, {"do": button})
        assert (refused.status, status(refused)) == (422, "none")
    assert status(tab.send(tab.url, {"do": "stop"})) == "none"


@ON_BOTH
def test_workers_run_one_report_at_a_time_and_any_of_them_stops_it(new_worker):
    here, there = new_worker(), new_worker()
    mine, yours = tab_of(here), tab_of(there)
    child = under_way(mine)
    assert os.getpriority(os.PRIO_PROCESS, child) >= min(os.nice(0) + 10, 19)
    refused = yours.click("start")
    assert (refused.status, status(refused)) == (409, "none")
    assert refused.soup.select("[data-needs=turn]")
    assert status(mine.click("start")) == "running"
    yours.send(yours.url, {"do": "stop"})
    assert report_processes(os.getpid()) == [child]

    stopped = tab_of(there, key=mine.key).click("stop")
    assert stopped.notice == "stopped"
    assert figures(stopped)
    assert status(yours.click("start")) == "running"
    eventually(lambda: not running(child))


def test_a_poll_gets_the_progress_until_the_page_must_change(new_worker):
    app = new_worker()
    mine, yours = tab_of(app).click("start"), tab_of(app)

    def poll(tab):
        url = tab.soup.select_one("#progress")["hx-get"]
        return tab.client.get(url, headers={"HX-Request": "true"})

    assert poll(mine).text.startswith("<progress")
    assert "one report at a time" in poll(yours).text
    mine.click("stop")
    assert [poll(tab).headers["HX-Redirect"] for tab in (mine, yours)] == [mine.url, yours.url]


def test_when_time_is_up_it_ends_in_mid_run_and_reports_the_rest(new_worker, skip_time, tmp_path):
    tab = tab_of(new_worker())
    child = under_way(tab)
    os.kill(child, signal.SIGSTOP)
    skip_time(runner.TIME_LIMIT)
    tab = ended(tab)
    assert tab.notice == "out_of_time"
    assert not running(child)
    runs = tab.soup.select_one("[data-runs]")["data-runs"]
    assert figures(tab) == printed(tmp_path, EXAMPLE, runs)


def test_a_report_with_no_runs_leaves_the_last_one(new_worker):
    app = new_worker(runs=2)
    tab = edit(ended(tab_of(app).click("start")), EXAMPLE + "# Changed.\n")
    app.extensions["balance"].seconds = 0
    again = ended(tab.click("start"))
    assert again.notice == "out_of_time"
    assert "from an earlier one" in again.text
    assert figures(again) == figures(tab) != []


def test_the_child_keeps_its_own_time_limit():
    child = BalanceProcess(EXAMPLE, ENDLESS, seconds=0.2)
    eventually(lambda: child.has_ended)


@ON_BOTH
def test_deleting_the_pack_ends_its_report(new_worker):
    app = new_worker()
    child = under_way(tab := tab_of(app))
    new_worker().extensions["packs"].delete(tab.pack.id)
    eventually(lambda: not running(child))
    assert tab_of(app).soup.select("button[value=start]")


def test_a_child_that_dies_frees_the_slot(new_worker):
    os.kill(under_way(tab := tab_of(new_worker())), signal.SIGKILL)
    assert ended(tab).notice == "interrupted"
    assert status(tab.click("start")) == "running"


@ON_BOTH
def test_a_dead_workers_report_holds_the_slot_only_for_its_lease(new_worker):
    app = new_worker()
    dead, now = tab_of(app), int(time.time())
    job = BalanceJob(dead.pack.id, "gone", deadline=now + 100, running_until=now)
    with app.extensions["packs"].store("write") as store:
        store.put_balance_job(job)
        assert not store.update_balance_job(job, now, running_until=now + 10)
    assert dead.at("/balance").notice == "interrupted"
    assert status(tab_of(app).click("start")) == "running"


def test_an_address_pays_for_the_time_that_its_reports_take(new_worker, skip_time):
    tab = tab_of(new_worker(RATE_LIMIT="on"))
    under_way(tab)
    skip_time(rate_limits.BALANCING.burst)
    assert ended(tab).click("start").status == 429
    other = tab.client.post(
        tab.url, data={"do": "start"}, environ_base={"REMOTE_ADDR": "192.0.2.1"}
    )
    assert other.status_code == 303


def test_stuck_runs_and_unseen_scenes_are_named_as_text(new_worker):
    source = story({"a": "a beyond", "beyond": "home"}).replace(
        'go = "beyond"', 'go = "beyond", needs.skill = 9'
    )
    source = source.replace('text = "Here."', 'text = "Here."\ntitle = "<x-injected>"')
    tab = ended(tab_of(new_worker(runs=1), source).click("start"))
    assert tab.words("[data-stuck]").startswith("2 runs got stuck")
    assert tab.words("[data-table=stuck] a") == tab.words("[data-table=unseen] a") == "<x-injected>"


def test_a_stored_report_of_version_1_opens(new_worker):
    app, stored = new_worker(runs=5), (FIXTURES / "balance-report-1.json").read_text("utf-8")
    source = (FIXTURES / "adventure-v2.toml").read_text("utf-8")
    assert KeptReport.load(stored).is_about(source)
    tab = tab_of(app, source)
    job = BalanceJob(tab.pack.id, "old", 0, 0, "finished", 5, stored)
    with app.extensions["packs"].store("write") as store:
        store.put_balance_job(job)
    tab = tab.at("/balance")
    assert tab.words("[data-table=wins] td") == "100.0% ±43.4"
    assert figures(tab)[-8:] == ["32", "47", "0.0%", "0.0%", "-", "100.0%", "10.0", "3.2"]
