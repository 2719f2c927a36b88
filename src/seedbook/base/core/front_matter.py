"""The block of settings at the top of a Markdown file: of notes, of a seed, or of one of the site's pages."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

import yaml

_SETTING = re.compile(r"(?:\s*+#.*+)*+\s*+(?:[\w-]+:|\Z)")
_OTHER_KINDS = re.compile(
    r"""\s*+ (?: \+\+\+ | ;;; | ---\ ?(?:toml|json|yaml|js) ) [ \t]*\n (?:.*\n)*? (?: \+\+\+ | ;;; | --- ) [ \t]*$
      | \s*+ \{ \s*+ "[\w-]+" \s*: (?: .* \} | (?:.*\n)+? \} ) [ \t]*$""",
    re.VERBOSE | re.MULTILINE,
)
_START_OF_A_SETTING = re.compile(r"^(?=[^\s#-])", re.MULTILINE)
_LINE_WITH_A_VALUE = re.compile(r"(?P<name> *(?:- +)?[\w-]+: +| *- +)(?P<value>\S.*)")
_LONGEST = 1000
_MOST_ITEMS = 50


class BrokenFrontMatter(Exception):
    """Its arguments are the cause, and the file's line if that is known."""


class FrontMatter(NamedTuple):
    """The YAML between two lines of `---`."""

    length: int = 0
    """How many lines of the file it takes; 0 if there is none."""
    source: str = ""
    """Blank lines stand in for those above it, so that YAML's line numbers are the file's."""

    def nodes(self) -> list[tuple[yaml.Node, yaml.Node]]:
        """Each name and value, with its line and its text as typed, even if repeated. Raises BrokenFrontMatter."""
        try:
            root = yaml.compose(self.source, yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark and error.problem_mark.line + 1
            raise BrokenFrontMatter(f"the front matter is not valid YAML: {error.problem}", line) from error
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            raise BrokenFrontMatter(f"the front matter is not valid YAML: {str(error).splitlines()[0]}") from error
        if root is not None and not isinstance(root, yaml.MappingNode):
            raise BrokenFrontMatter("the front matter must be lines of `name: value`", root.start_mark.line + 1)
        return root.value if root else []

    def mended(self) -> "FrontMatter":
        """Front matter that `nodes` can always read, with each line in its place.

        A value that YAML refuses, such as `@ana`, is taken as text. A setting that is broken otherwise is left out.
        """
        if _is_readable(self.source):
            return self
        source = "".join(map(_mended_setting, _START_OF_A_SETTING.split(self.source)))
        return self._replace(source=source if _is_readable(source) else "")

    def texts(self) -> dict[str, str]:
        """Each setting as a line of text, spelt as typed. Raises BrokenFrontMatter."""
        return {_as_text(name): _as_text(value) for name, value in self.nodes()}

    def values(self) -> dict[str, object]:
        """The settings; none if they cannot be read."""
        try:
            values = yaml.safe_load(self.source)
        except (yaml.YAMLError, ValueError, RecursionError):
            return {}
        return values if isinstance(values, dict) else {}


def _is_readable(source: str) -> bool:
    """Whether some text is valid YAML that is empty or a mapping."""
    try:
        FrontMatter(source=source).nodes()
    except BrokenFrontMatter:
        return False
    return True


def _mended_setting(setting: str) -> str:
    """The lines of one top-level setting as valid YAML, or else as blank lines."""
    if _is_readable(setting):
        return setting
    quoted = "\n".join(map(_with_value_quoted, setting.split("\n")))
    return quoted if _is_readable(quoted) else "\n" * setting.count("\n")


def _with_value_quoted(line: str) -> str:
    """The line with its value in quotes, if YAML cannot read that value as it stands."""
    parts = _LINE_WITH_A_VALUE.fullmatch(line.rstrip())
    if not parts or _is_readable(f"name: {parts['value']}"):
        return line
    return parts["name"] + json.dumps(parts["value"], ensure_ascii=False)


def _as_text(node: yaml.Node, depth: int = 2) -> str:
    """A value as one line. The limits keep a few aliases from swelling into gigabytes."""
    if isinstance(node, yaml.ScalarNode):
        return " ".join(node.value[:_LONGEST].encode(errors="replace").decode().split())
    items = node.value[:_MOST_ITEMS] if depth else []
    if isinstance(node, yaml.SequenceNode):
        return ", ".join(_as_text(item, depth - 1) for item in items)[:_LONGEST]
    pairs = {_as_text(name, 0): _as_text(value, depth - 1) for name, value in items}
    return pairs.get("name") or ", ".join(f"{name}: {value}" for name, value in pairs.items())[:_LONGEST]


def strict_front_matter(lines: Sequence[str]) -> FrontMatter:
    """All that a first line of `---` opens. Raises BrokenFrontMatter if nothing closes it."""
    start = next((index for index, line in enumerate(lines) if line.strip()), None)
    if start is None or lines[start].strip() != "---":
        return FrontMatter()
    end = next((index for index in range(start + 1, len(lines)) if lines[index].rstrip() in ("---", "...")), None)
    if end is None:
        raise BrokenFrontMatter("the front matter is never closed by a line of ---", start + 1)
    return FrontMatter(end + 1, "\n" * (start + 1) + "\n".join(lines[start + 1 : end]))


def front_matter(lines: Sequence[str]) -> FrontMatter:
    """A document's front matter. A block that holds no settings is none: the document starts with a rule."""
    try:
        block = strict_front_matter(lines)
    except BrokenFrontMatter:
        return FrontMatter()
    # Slightly broken YAML is still not meant to be shown as the document's text.
    looks_like_settings = _SETTING.match(block.source) and "\n```" not in block.source
    return block if looks_like_settings or block.values() else FrontMatter()


def hidden_front_matter(lines: Sequence[str]) -> int:
    """How many lines a document's front matter takes, whether it is YAML, or TOML or JSON as Hugo reads them."""
    other = _OTHER_KINDS.match("\n".join(lines[:_LONGEST]))
    return other[0].count("\n") + 1 if other else front_matter(lines).length
