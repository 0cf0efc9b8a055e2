"""The Chromium that page tests run in. `python -m tests.browser` installs Debian's, where it may."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest


def chromium():
    return os.environ.get("SECTIONGATE_CHROMIUM") or shutil.which("chromium")


@contextmanager
def open_page():
    """A page that fails the test on any script error."""
    if not chromium():
        pytest.skip("page tests need chromium on PATH, or SECTIONGATE_CHROMIUM set to Chrome or Edge")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        page, errors = browser.new_page(viewport={"width": 1360, "height": 900}), []
        page.on("pageerror", lambda error: errors.append(error))
        try:
            yield page
        finally:
            browser.close()
    assert errors == []


if __name__ == "__main__":
    if not chromium() and sys.platform == "linux" and shutil.which("apt-get") and os.geteuid() == 0:
        packages = ["chromium", "fonts-noto-cjk", "fonts-dejavu-core"]
        quiet = {"stdout": subprocess.DEVNULL, "env": os.environ | {"DEBIAN_FRONTEND": "noninteractive"}}
        subprocess.run(["apt-get", "update"], check=True, **quiet)
        subprocess.run(
            ["apt-get", "install", "-y", "--no-install-recommends", *packages], check=True, **quiet
        )
    print(
        f"Page tests will run in {chromium()}." if chromium() else "No Chromium: page tests will be skipped."
    )
