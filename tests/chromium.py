"""Finds a Chromium for the browser tests. Run as a program, it installs one if there is none."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

# The headless shell comes first: it takes much less CPU.
NAMES = (
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)
PACKAGE_MANAGERS = {
    "apt-get": [["update"], ["install", "-y", "chromium"]],
    "dnf": [["install", "-y", "chromium"]],
    "pacman": [["-S", "--noconfirm", "chromium"]],
    "zypper": [["install", "-y", "chromium"]],
    "apk": [["add", "chromium"]],
}
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-gpu",
    "--disable-software-rasterizer",
]


def on_path():
    return next(filter(None, map(shutil.which, NAMES)), None)


def playwrights_works():
    from playwright.sync_api import Error, sync_playwright

    with sync_playwright() as playwright:
        if not Path(playwright.chromium.executable_path).exists():
            return False
        try:
            playwright.chromium.launch(args=QUIET).close()
        except Error:
            return False  # Downloaded, but without the system libraries that it needs.
        return True


def install():
    if on_path() or playwrights_works():
        return
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)
    if playwrights_works():
        return
    if manager := next(filter(shutil.which, PACKAGE_MANAGERS), None):
        sudo = [] if os.geteuid() == 0 else ["sudo"]
        for arguments in PACKAGE_MANAGERS[manager]:
            subprocess.run([*sudo, manager, *arguments], check=False)
    if not on_path():
        sys.exit("The browser tests need Chromium, and none could be installed. Put one on PATH.")


if __name__ == "__main__":
    install()
