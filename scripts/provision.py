"""Finds or installs the programs that the tests drive: Chromium, ripgrep and Go."""

import os
import shutil
import subprocess
import sys

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
OWN_PATH = os.pathsep.join([os.environ.get("PATH", ""), os.path.dirname(sys.executable)])  # noqa: PTH120


def find_chromium() -> str | None:
    """The setting, then PATH. None leaves it to Playwright's own download."""
    return os.environ.get("SEEDBOOK_CHROMIUM") or next(filter(None, map(shutil.which, CHROMIUM_NAMES)), None)


def find_ripgrep() -> str | None:
    return shutil.which("rg", path=OWN_PATH)


def find_go() -> str | None:
    return shutil.which("go")


def install_system_package(name: str) -> None:
    if shutil.which("apt-get") and os.geteuid() == 0:
        quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], env=quiet, check=False)
        subprocess.run(["apt-get", "install", "-qq", "--yes", name], env=quiet, check=False)


def main() -> None:
    for find, package, download in (
        (find_go, "golang-go", None),
        (find_chromium, "chromium", ["playwright", "install", "chromium"]),
        (find_ripgrep, "ripgrep", ["pip", "install", "--quiet", "ripgrep"]),
    ):
        if not find():
            install_system_package(package)
        if not find() and (not download or subprocess.run([sys.executable, "-m", *download], check=False).returncode):
            sys.exit(f"The tests need {package}, and it could not be installed. Put it on PATH.")


if __name__ == "__main__":
    main()
