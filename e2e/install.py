"""Makes sure that there is a Chromium: the one on PATH, or Playwright's, or else Debian's."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import Error, sync_playwright

from e2e.browser import launch_options


def chromium_starts():
    with sync_playwright() as playwright:
        try:
            playwright.chromium.launch(**launch_options()).close()
        except Error:
            return False
    return True


def through_playwright():
    subprocess.run([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"])


def through_apt():
    if shutil.which("apt-get"):
        apt = [*(["sudo"] if os.geteuid() else []), "apt-get", "-y", "-qq"]
        subprocess.run([*apt, "update"])
        subprocess.run([*apt, "install", "chromium", "fonts-dejavu-core"])


def main():
    for install in (through_playwright, through_apt):
        if chromium_starts():
            return
        print("Installing Chromium for the browser tests.", flush=True)
        install()
    if not chromium_starts():
        sys.exit("No Chromium could be installed. Put `chromium` or `google-chrome` on PATH.")


if __name__ == "__main__":
    main()
