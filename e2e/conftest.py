import pytest
from playwright.sync_api import expect, sync_playwright

from e2e.blog import LOOPBACK_NAMES
from e2e.browser import PHONE, Chromium
from tests.server import serving

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The address of a real server."""
    with serving(tmp_path_factory.mktemp("data")) as server:
        yield server.url


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        yield Chromium(playwright)


@pytest.fixture(scope="session")
def browser(chromium):
    with chromium.launch(LOOPBACK_NAMES) as launched:
        yield launched


@pytest.fixture
def console_errors():
    """Must be empty when a test ends. A test that expects some checks and clears them."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def new_page(browser, console_errors):
    """Opens a page in a browser context of its own: by default a phone's, without motion."""
    contexts = []

    def watch(page):
        page.on("console", lambda line: line.type == "error" and console_errors.append(line.text))
        page.on("pageerror", lambda error: console_errors.append(str(error)))

    def open_page(**options):
        contexts.append(
            browser.new_context(**{"viewport": PHONE, "reduced_motion": "reduce", **options})
        )
        contexts[-1].on("page", watch)
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()
