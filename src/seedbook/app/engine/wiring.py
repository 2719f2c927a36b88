"""Fits the book into a site that knows nothing of it."""

from collections import defaultdict
from collections.abc import Sequence, Set
from fnmatch import fnmatch
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from seedbook.app.engine.extension import EXTENSION
from seedbook.app.engine.frame import STAND_INS
from seedbook.base.core.problems import SeedbookError, describe
from seedbook.base.core.project import BOOK, REVIEWS_FOLDER, DocPage, Project, is_readme
from seedbook.base.core.urls import REVIEWS_PAGE
from seedbook.site.render.plan import SCRIPT, STYLESHEET

FRONT_PAGES = {
    "Seeds": f"{BOOK}/index.md",
    "Symbols": f"{BOOK}/symbols/index.md",
    "Packages": f"{BOOK}/packages/index.md",
    "Search": f"{BOOK}/search/index.md",
}

_REVIEWS = f"{BOOK}/{REVIEWS_PAGE}index.md"
_SEARCH_PLUGINS = ("material/search", "materialx/search", "search")
_INCOMPATIBLE = {"i18n": "which takes no generated pages", "encryptcontent": "whose pages its search would give away"}


def wire_in(config: MkDocsConfig, project: Project, *, with_drafts: bool) -> None:
    """Adds the book's assets, extension and front pages to the configuration, and takes Material's search out."""
    if name := next((name for name in _INCOMPATIBLE if name in config.plugins), None):
        cause = f"seedbook cannot run beside the {name} plugin, {_INCOMPATIBLE[name]}; give the book its own site"
        raise SeedbookError(describe(Path(config.config_file_path), cause))
    if f"{BOOK}/{STYLESHEET}" not in config.extra_css:
        config.extra_css.insert(0, f"{BOOK}/{STYLESHEET}")
    if f"{BOOK}/{SCRIPT}" not in map(str, config.extra_javascript):
        config.extra_javascript.append(f"{BOOK}/{SCRIPT}")
    if config.nav and not any(page.startswith(f"{BOOK}/") for page in pages_in(config.nav)):
        config.nav.append({"Seeds": [{title: page} for title, page in FRONT_PAGES.items()]})
    if EXTENSION not in config.markdown_extensions:
        config.markdown_extensions.append(EXTENSION)
    if config.nav:
        config.nav = _with_reviews(config.nav, project, with_drafts=with_drafts)
    for name in _SEARCH_PLUGINS if is_material(config) else ():
        _remove_plugin(config, name)


def _with_reviews(nav: list[object], project: Project, *, with_drafts: bool) -> object:
    """The navigation with the Reviews page if it needs one, and the listed folders' documents beside that page."""
    listed = set(pages_in(nav))
    unlisted = [page for page in project.pages if page.is_review and page.source not in listed]
    if unlisted and _REVIEWS not in listed:
        nav = [*nav, {"Reviews": _REVIEWS}]
    hidden = set() if with_drafts else {page.source for page in project.pages if page.is_draft}
    documents = [page for page in unlisted if page.is_gfm and page.source not in hidden]
    return _rewritten(nav, _folder_sections(documents, project), hidden)


def _folder_sections(documents: Sequence[DocPage], project: Project) -> list[object]:
    """A section of the navigation for each listed folder that has any of these documents."""
    sections: list[object] = []
    for folder in project.review_folders:
        if sources := [page.source for page in documents if project.folder_of(page) is folder]:
            sections.append({folder.path.name: _nested(sources, folder.prefix)})
    return sections


def _rewritten(entry: object, sections: Sequence[object], hidden: Set[str]) -> object:
    """An entry of the navigation without the hidden pages, and with these sections beside the Reviews page."""
    if isinstance(entry, dict):
        return {title: _rewritten(value, sections, hidden) for title, value in entry.items()}
    if isinstance(entry, list):
        shown = (item for item in entry if not holds_only(item, hidden))
        titled = ({"Reviews": item} if item == _REVIEWS and sections else item for item in shown)
        return [_rewritten(item, sections, hidden) for item in titled]
    if entry == _REVIEWS and sections:
        return [{"All documents": _REVIEWS}, *sections]
    return entry


def _nested(sources: list[str], prefix: str) -> list[object]:
    """The entries for one folder: its README, then its documents and folders. A folder with only a README is a page."""
    groups: dict[str, list[str]] = defaultdict(list)
    for source in sorted(sources, key=lambda each: (not is_readme(each.removeprefix(prefix)), each)):
        groups[source.removeprefix(prefix).partition("/")[0]].append(source)
    entries: list[object] = []
    for name, (first, *others) in groups.items():
        is_page = first == prefix + name or (is_readme(first.removeprefix(f"{prefix}{name}/")) and not others)
        entries.append(first if is_page else {name: _nested([first, *others], f"{prefix}{name}/")})
    return entries


def is_material(config: MkDocsConfig) -> bool:
    """Whether the theme is Material, under any name."""
    return any(Path(folder, "partials/palette.html").is_file() for folder in config.theme.dirs)


def pages_needed_whole(config: MkDocsConfig) -> set[str]:
    """The pages that MkDocs must render itself, since the navigation or a redirect names them."""
    redirects = config.plugins["redirects"].config["redirect_maps"] if "redirects" in config.plugins else {}
    return {*pages_in(config.nav), *(str(target).partition("#")[0] for target in redirects.values())}


def is_kept_from_search(source: str, config: MkDocsConfig) -> bool:
    """Whether the exclude-search plugin names this page, or a section of it."""
    settings = config.plugins["exclude-search"].config if "exclude-search" in config.plugins else {}
    if settings.get("exclude_unreferenced") and config.nav and source not in pages_in(config.nav):
        return True
    return any(fnmatch(source, pattern.partition("#")[0]) for pattern in pages_in(settings.get("exclude")))


def place_in_nav(source: str, nav: Navigation) -> Page | None:
    """The page of the navigation that an unlisted page, or a stand-in, belongs under."""
    if source in STAND_INS:
        wanted = [FRONT_PAGES[STAND_INS[source].capitalize()], FRONT_PAGES["Seeds"]]
    else:
        wanted = [_REVIEWS] if source.startswith(REVIEWS_FOLDER) else []
    listed = {page.file.src_uri: page for page in nav.pages} if wanted else {}
    return None if source in listed else next((listed[each] for each in wanted if each in listed), None)


def pages_in(nav: object) -> list[str]:
    """Every page that a navigation names, at any depth."""
    if isinstance(nav, dict):
        return pages_in(list(nav.values()))
    if isinstance(nav, list):
        return [page for item in nav for page in pages_in(item)]
    return [nav] if isinstance(nav, str) else []


def holds_only(entry: object, pages: Set[str]) -> bool:
    """Whether an entry of the navigation has pages, and all are among these."""
    held = set(pages_in(entry))
    return bool(held) and held <= pages


def _remove_plugin(config: MkDocsConfig, name: str) -> None:
    """seedbook's box searches the site's own pages too, and a page has room for one."""
    if plugin := config.plugins.pop(name, None):
        for event, handlers in config.plugins.events.items():
            config.plugins.events[event] = [each for each in handlers if getattr(each, "__self__", None) is not plugin]
