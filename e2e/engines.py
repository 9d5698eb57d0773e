"""Firefox and WebKit, each started through Selenium and made as like a phone as it allows.

Selenium downloads drivers and sends statistics only when it has to find a program itself, so it
is given the path of each.
"""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver

from e2e.tab import WATCH, Tab
from tests.server import ROOT

_TOOLS = ROOT / ".tools/bin"
_FIREFOX_PREFERENCES = {
    "ui.useOverlayScrollbars": 1,
    "ui.primaryPointerCapabilities": 1,  # Coarse, and without hover.
    "ui.allPointerCapabilities": 1,
}


def program(*names, source):
    """The path of the first of these programs that is on PATH, or that .ci/run has installed."""
    for name in names:
        if found := shutil.which(name) or shutil.which(name, path=_TOOLS):
            return found
    reason = (
        f"{names[0]} is not installed, so the tests that need it did not run. "
        f"Install {source}, or run .ci/run, which does."
    )
    return (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def _environment(folder, **more):
    """Keeps a browser's caches and settings out of the user's home."""
    homes = {f"XDG_{kind}_HOME": str(folder) for kind in ("CACHE", "CONFIG", "DATA")}
    return {**os.environ, "HOME": str(folder), **homes, **more}


class FirefoxTab(Tab):
    pointer = "touch"

    def __init__(self, driver):
        super().__init__(driver)
        driver.script.pin(WATCH)  # Runs before a page's own scripts, so it sees errors in loading.

    def resize(self, width, height):
        self.driver.browsing_context.set_viewport(
            context=self.driver.current_window_handle, viewport={"width": width, "height": height}
        )


class WebKitTab(Tab):
    """Its driver has no touch, and no way to see an error from before a page has loaded."""

    pointer = "mouse"

    def resize(self, width, height):
        toolbar = self.run("return outerHeight - innerHeight")
        self.driver.set_window_size(width, height + toolbar)


@contextmanager
def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox", source="Debian's firefox-esr")
    options.add_argument("-headless")
    options.enable_bidi = True
    for name, value in _FIREFOX_PREFERENCES.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(
        program("geckodriver", source="conda-forge's geckodriver"),
        log_output=str(folder / "log"),
        env=_environment(folder),
    )
    with webdriver.Firefox(options, service) as driver:
        yield FirefoxTab(driver)


@contextmanager
def webkit(folder):
    path = program("WebKitWebDriver", source="Debian's webkit2gtk-driver")
    options = webdriver.WebKitGTKOptions()
    options.add_argument("--automation")
    # The window cannot be narrower than its toolbar, which is wider than a phone.
    (folder / "gtk-3.0").mkdir()
    (folder / "gtk-3.0/gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0 }")
    with _virtual_screen() as display:
        environment = _environment(folder, DISPLAY=display, GDK_BACKEND="x11", NO_AT_BRIDGE="1")
        # Painting through an emulated GPU takes several times as long.
        environment["WEBKIT_SKIA_ENABLE_CPU_RENDERING"] = "1"
        service = webdriver.WebKitGTKService(path, log_output=str(folder / "log"), env=environment)
        with webdriver.WebKitGTK(options, service) as driver:
            yield WebKitTab(driver)


@contextmanager
def _virtual_screen():
    """The name of a new X display. Xvfb picks a free one, and prints it when it is ready."""
    xvfb = program("Xvfb", source="Debian's xvfb")
    command = [xvfb, "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            number = process.stdout.readline().strip()
            assert number, "Xvfb ended without opening a display."
            yield f":{number}"
        finally:
            process.terminate()
