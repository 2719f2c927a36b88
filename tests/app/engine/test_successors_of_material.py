"""Zensical, and the forks of MkDocs and Material, build the book without complaint."""

from markdown import Markdown
from markdown.treeprocessors import Treeprocessor
from mkdocs.config import load_config
from mkdocs.plugins import BasePlugin
from sites import run

from seedbook.base.core.identity import excerpt_id

CODE = ["func vent() {", "\topen()", "}"]
ADDRESS = f"../book/e/{excerpt_id(CODE)}/"


def test_zensical_finds_an_anchor_for_each_cited_range(site):
    review = f"# Vents\n\n{ADDRESS}#L1-L3\n\nIt [opens]({ADDRESS}index.md#L2-L3).\n"
    site.write({"seeds/a.txt": "\n".join(CODE), "docs/reviews/vents.md": review}).seedbook("generate")
    run("zensical", "build", "--strict", cwd=site.root)


def test_the_search_of_materialx_is_taken_out(site):
    config = load_config(str(site.root / "mkdocs.yml"))
    config.plugins["materialx/search"] = BasePlugin()
    config.plugins.on_config(config)
    assert list(config.plugins) == ["seedbook"]


def test_properdocs_is_not_shown_links_to_the_book_which_it_would_call_unrecognized():
    seen = []

    class LinkChecker(Treeprocessor):
        def run(self, root):
            seen.extend(link.get("href") for link in root.iter("a"))

    markdown = Markdown(extensions=["seedbook"])
    markdown.treeprocessors.register(LinkChecker(), "properdocs_extract_title", 0)
    assert ADDRESS in markdown.convert(f"[Vents]({ADDRESS}) and [fans](fans.md)")
    assert seen == ["", "fans.md"]
