"""Finds a Chromium for the browser tests. As a script, it installs one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support.programs import install_with_apt

_HOW = """The tests need Chromium. Install it with one of these, then run `make test` again:
    sudo apt-get install chromium
    .venv/bin/playwright install --with-deps chromium
Or name one that you have: CHROMIUM=/path/to/chrome make test"""

# The same engine without the browser around it, which takes a quarter less processor time.
_SHELL = "chromium-headless-shell"
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-gpu"]


def find(playwright):
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    own = playwright.chromium.executable_path
    return next(filter(None, map(shutil.which, names)), own if Path(own).exists() else None)


def launch(playwright):
    path = os.environ.get("CHROMIUM") or shutil.which(_SHELL) or find(playwright)
    assert path, _HOW
    return playwright.chromium.launch(executable_path=path, args=_QUIET)


def launch_whole(playwright, profile, **options):
    assert find(playwright), _HOW
    return playwright.chromium.launch_persistent_context(
        profile, executable_path=find(playwright), args=_QUIET, **options
    )


def _install():
    with sync_playwright() as playwright:
        if not find(playwright):
            install_with_apt("chromium", _SHELL, "fonts-liberation")
        if not find(playwright):
            subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)
        return None if find(playwright) else _HOW


if __name__ == "__main__":
    sys.exit(_install())
