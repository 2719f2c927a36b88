import shutil
from contextlib import ExitStack

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright
from sites import REPOSITORY, Site, hosted, new_site

from scripts.provision import find_chromium
from seedbook.base.golang.names import resolve_names

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def compiled_resolver():
    """Fills Go's cache, so that no test is the one whose command says that it compiles."""
    list(resolve_names({}, None))


@pytest.fixture
def site(tmp_path):
    """A site fresh from `seedbook init`."""
    return new_site(tmp_path / "project")


@pytest.fixture
def without_go(tmp_path_factory, monkeypatch):
    """Leaves only git on the PATH."""
    folder = tmp_path_factory.mktemp("bin")
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))


@pytest.fixture(scope="session")
def own_site(tmp_path_factory):
    """A built copy of this repository's site. Tests only read it."""
    root = tmp_path_factory.mktemp("own")
    shutil.copytree(REPOSITORY / "seeds", root / "seeds")
    shutil.copytree(REPOSITORY / "docs", root / "docs", ignore=shutil.ignore_patterns("book"))
    shutil.copy(REPOSITORY / "mkdocs.yml", root)
    return Site(root).build()


@pytest.fixture(scope="session")
def own_url(own_site):
    with hosted(own_site.root / "site") as url:
        yield url


@pytest.fixture
def host():
    """Serves a built site until the test ends, and gives its URL."""
    with ExitStack() as stack:
        yield lambda site, prefix="/": stack.enter_context(hosted(site.root / "site", prefix))


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        # Otherwise a page would wait for the theme's fonts.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        yield playwright.chromium.launch(executable_path=find_chromium(), args=[offline])


@pytest.fixture
def page(browser):
    """A wide window with a clipboard. An uncaught script error fails the test."""
    errors = []
    with browser.new_context(
        viewport={"width": 1366, "height": 900}, permissions=["clipboard-read", "clipboard-write"]
    ) as context:
        context.on("weberror", lambda event: errors.append(event.error))
        yield context.new_page()
    assert errors == []
