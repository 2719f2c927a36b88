"""The templates of the book's pages."""

import re
from datetime import UTC, datetime

from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.ext import Extension
from markupsafe import Markup

from seedbook.base.core.forges import commit_url, permalink, pull_request_link
from seedbook.base.core.phrases import counted, line_span, place_name
from seedbook.base.core.urls import line_fragment
from seedbook.site.render.margin import is_outdated, label_of
from seedbook.site.render.markdown import note_html, note_text
from seedbook.site.render.text import wrappable
from seedbook.site.render.verdicts import headline


class _WithoutLayout(Extension):
    """Drops the line breaks and indentation that are only there for a template's reader."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        """A template's source on one line, without the spaces between its tags."""
        return re.sub(r"\n\s*", " ", re.sub(r"(?:(?<=>)|(?<=[%#]\}))\n\s*(?=<|\{[%#])", "", source.strip()))


def _day(seconds: int) -> str:
    return str(datetime.fromtimestamp(seconds, UTC).date())


_TEMPLATES = Environment(
    loader=PackageLoader("seedbook.site.render"),
    autoescape=True,
    undefined=StrictUndefined,
    extensions=[_WithoutLayout],
    auto_reload=False,
)
_TEMPLATES.globals.clear()  # no template uses them, and every rendering would copy them
_TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
_TEMPLATES.filters.update(
    counted=counted,
    line_span=line_span,
    line_fragment=line_fragment,
    label_of=label_of,
    headline=headline,
    is_outdated=is_outdated,
    commit_url=commit_url,
    note_html=note_html,
    note_text=note_text,
    permalink=permalink,
    wrappable=wrappable,
    day=_day,
    place_name=place_name,
    pull_request_link=pull_request_link,
)


def render_template(template: str, **values: object) -> Markup:
    """A file of templates/, filled with these values."""
    return Markup(_TEMPLATES.get_template(template).render(values))
