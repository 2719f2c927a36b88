"""The manual's examples work, and its reference is complete."""

import re

import click
import yaml
from crawling import read_page
from sites import REPOSITORY

from seedbook.app.engine.options import Options
from seedbook.cli import COMMANDS, main

MANUAL = REPOSITORY / "docs/manual"


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", (MANUAL / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


def command_named(name):
    return main.get_command(click.Context(main), name)


def test_the_reference_has_every_command_flag_and_option():
    reference = (MANUAL / "reference.md").read_text("utf-8")
    for name in COMMANDS:
        row = next(line for line in reference.splitlines() if line.startswith(f"| `{name} "))
        for option in command_named(name).params:
            if isinstance(option, click.Option) and option.name != "config_file":
                assert any(flag in row for flag in option.opts), (name, option.opts)
    for key, _ in Options._schema:
        assert f"| `{key}` |" in reference


def test_every_command_line_in_the_docs_uses_flags_that_exist():
    text = "".join(path.read_text("utf-8") for path in [REPOSITORY / "README.md", *MANUAL.glob("*.md")])
    uses = re.findall(rf"seedbook ({'|'.join(COMMANDS)})\b([^`\n#|&]*)", text)
    assert len(uses) > len(COMMANDS)
    for name, arguments in uses:
        known = {flag for option in command_named(name).params for flag in option.opts}
        assert set(re.findall(r"(?<!\S)--?[a-z][\w-]*", arguments)) <= known | {"--help"}, (name, arguments)


def test_the_references_options_and_glossary_build(site):
    options, glossary = examples("reference.md", "yaml")
    files = {"mkdocs.yml": f"site_name: A\ntheme: material\n{options}", "glossary.yml": glossary}
    site.write({**files, "seeds/a.txt": "\tbudget.Take(1)\n"}).build("--strict")
    assert yaml.safe_load(glossary)[0]["name"] in read_page(site, "book/s/a").text
