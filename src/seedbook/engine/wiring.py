"""Fits the book into a site that knows nothing of it."""

from mkdocs.config.defaults import MkDocsConfig

from seedbook.book.reviews import REVIEWS_FOLDER
from seedbook.core.project import BOOK, Project
from seedbook.core.urls import REVIEWS_PAGE
from seedbook.engine.extension import EXTENSION
from seedbook.render.plan import SCRIPT, STYLESHEET

FRONT_PAGES = {
    "Seeds": f"{BOOK}/index.md",
    "Symbols": f"{BOOK}/symbols/index.md",
    "Packages": f"{BOOK}/packages/index.md",
    "Search": f"{BOOK}/search/index.md",
}

_REVIEWS = f"{BOOK}/{REVIEWS_PAGE}index.md"
_SEARCH_PLUGINS = ("material/search", "search")


def wire_in(config: MkDocsConfig, project: Project) -> None:
    if f"{BOOK}/{STYLESHEET}" not in config.extra_css:
        config.extra_css.insert(0, f"{BOOK}/{STYLESHEET}")
    if f"{BOOK}/{SCRIPT}" not in map(str, config.extra_javascript):
        config.extra_javascript.append(f"{BOOK}/{SCRIPT}")
    if config.nav and not any(page.startswith(f"{BOOK}/") for page in pages_in(config.nav)):
        config.nav.append({"Seeds": [{title: page} for title, page in FRONT_PAGES.items()]})
    if EXTENSION not in config.markdown_extensions:
        config.markdown_extensions.append(EXTENSION)
    listed, sources = (
        pages_in(config.nav),
        (page.path.relative_to(project.docs_dir).as_posix() for page in project.pages),
    )
    has_unlisted_reviews = any(source.startswith(REVIEWS_FOLDER) and source not in listed for source in sources)
    if config.nav and has_unlisted_reviews and _REVIEWS not in listed:
        config.nav.append({"Reviews": _REVIEWS})
    for name in _SEARCH_PLUGINS:
        _remove_plugin(config, name)


def pages_in(nav: object) -> list[str]:
    if isinstance(nav, dict):
        return pages_in(list(nav.values()))
    if isinstance(nav, list):
        return [page for item in nav for page in pages_in(item)]
    return [nav] if isinstance(nav, str) else []


def _remove_plugin(config: MkDocsConfig, name: str) -> None:
    """seedbook's box searches the site's own pages too, and a page has room for one."""
    if plugin := config.plugins.pop(name, None):
        for event, handlers in config.plugins.events.items():
            config.plugins.events[event] = [each for each in handlers if getattr(each, "__self__", None) is not plugin]
