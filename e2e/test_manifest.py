"""Chromium accepts the web manifest, and would put the site on a home screen."""

import json

import pytest


@pytest.fixture
def profile(chromium, tmp_path):
    """A browser with a profile on disk, as nothing can be installed from a private window."""
    with chromium.with_profile(tmp_path, {}) as it:
        yield it


def test_the_site_can_be_installed(site, profile):
    page = profile.new_page()
    devtools = profile.new_cdp_session(page)

    page.goto(f"{site}/embed/23")
    errors = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert "no-manifest" in [error["errorId"] for error in errors]

    page.goto(f"{site}/play/23")
    found = devtools.send("Page.getAppManifest")
    assert found["errors"] == []
    assert json.loads(found["data"])["display"] == "standalone"
    assert found["manifest"]["startUrl"] == found["manifest"]["scope"] == f"{site}/"
    assert devtools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []
