"""Makes the theme's 404 page lead on, wherever the site is hosted."""

import re
from urllib.parse import urlsplit

from seedbook.base.core.project import BOOK, Project
from seedbook.base.core.urls import Urls
from seedbook.site.render import assets
from seedbook.site.render.templating import render_template

_FROM_ROOT = re.compile(r'\b(href|src)="/(?!/)')


def helpful_not_found(html: str, site_url: str | None, project: Project) -> str:
    """The theme's 404 page with links into the book. It works at any depth, even without `site_url`."""
    urls = Urls(project.directory_urls, f"{urlsplit(site_url or '').path.rstrip('/')}/{BOOK}/")
    html = html.replace("<h1>404 - Not found</h1>", render_template("not-found.html", urls=urls))
    if site_url:
        return html
    # MkDocs assumes the host's root. Without site_url only the browser can find out where the site stands.
    finder = f'<head><base href="/"><script>{assets.script("find-root.js")}</script>'
    return _FROM_ROOT.sub(r'\1="./', html).replace("<head>", finder, 1)
