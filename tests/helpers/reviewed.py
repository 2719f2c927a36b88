"""A site whose reviews cite its book in every way, after some of the cited excerpts have changed."""

from histories import as_markdown, edited, function
from repositories import Repo
from sites import new_site

from seedbook.base.core.identity import excerpt_id

REMOTE = "https://github.com/acme/retry"
KEPT = ["func kept() {", '\tsend([]T{{Name: "*a* -- {++b++} <i>"}})', "\tsend(nil)", "\tsend(nil)", "\tstop()", "}"]
LONG, OLD, DELETED = function("long", 120), function("old", 6), function("deleted")
NEW = ["// Documented.", *edited(OLD, 5)]
NOTES = "## Sending\n\n> func kept\n\n> stop()\n\nStops the world.\n"


def link(lines, fragment="", start="https://reviews.example/team/", end="/"):
    return f"{start}book/e/{excerpt_id(lines)}{end}{fragment}"


def reviewed_site(folder):
    """The site, not yet built again, and the permalink of the file. There KEPT starts at line 3 and OLD at 10."""
    source = "package a\n\n" + "\n\n".join(map("\n".join, [KEPT, OLD, DELETED])) + "\n"
    repo = Repo(folder / "repo", {"pkg/_a_.go": source}, REMOTE)
    site = new_site(folder / "site", {"a.md": as_markdown([KEPT, LONG, OLD, DELETED]), "a.md.notes.md": NOTES})
    site.seedbook("locate", repo.root, "--write")
    file = f"{REMOTE}/blob/{repo.head}/pkg/_a_.go"
    config = (
        (site.root / "mkdocs.yml").read_text().replace("[navigation.tabs]", "[navigation.tabs, navigation.tabs.sticky]")
    )
    extensions = "  - attr_list\n  - smarty\n  - pymdownx.critic\n  - toc: {separator: _, permalink: true}\n"
    config = config.replace("  - toc: {permalink: true}\n", extensions)
    strictest = "validation: {omitted_files: warn, absolute_links: warn, unrecognized_links: warn, anchors: warn}\n"
    forms = f"""# Every *form* of <i>it</i> & more

## Bare links

{link(KEPT, "#L2-L3")}

<{link(KEPT, "#L1")}>

## Written links {{ #own-id }}

[Its end]({link(KEPT, "#L5-L6", "../../", "/index.md")})

- [x]({link(KEPT, "#L1", "../")})
    - under it
1. {link(KEPT, "#L1", "/team/", "/index.html")}

!!! note
    {file}#L4-L5

=== "Tab"
    > [by reference][1]

[1]: {link(LONG)}

## No embeds

In [a sentence]({link(KEPT, "#L4", "../")}), as is {link(KEPT, "#L4")}.

{file}#L4-L12

{file.replace("/blob/", "/blob/0")}#L4

`{link(KEPT)}`

    {link(KEPT)}

```go
// {link(KEPT)}
func fenced() {{}}
```

<!-- {link(KEPT)} -->
"""
    stale = [link(OLD, "#L2-L3"), link(OLD, "#L4-L6"), link(OLD, "#L5"), link(DELETED, "#L2-L3"), link(KEPT, "#L9")]
    files = {
        "mkdocs.yml": f"{config}{strictest}draft_docs: |\n  draft.md\n  marked.md\nexclude_docs: hidden.md\n",
        "seeds/a.md": as_markdown([KEPT, LONG, NEW]),
        "docs/reviews/2026/forms.md": forms,
        "docs/reviews/stale.md": "\n\n".join(["# Stale", *stale, f"[Never]({link(['x'], '', '../', '/index.md')})"]),
        "docs/reviews/empty.md": "# Cites nothing yet",
        "docs/reviews/draft.md": f"# Secret\n\n{link(KEPT)}",
        "docs/reviews/hidden.md": f"# Secret\n\n{link(KEPT)}",
        "docs/reviews/marked.md": f"---\ndraft: true\n---\n# Secret\n\n{link(KEPT)}",
    }
    return site.write(files), file
