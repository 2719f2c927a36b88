"""Seeds that are a whole Go file, or Markdown with fences."""

import pytest
from seed_files import read_seed, texts

from seedbook.base.core.origin import Opening, Origin
from seedbook.base.golang.wholefile import GoFile

GO_FILE = """\
/*
Licence.
*/

// Package retry retries.
package retry

import (
\t"time"
\tv1 "k8s.io/api/core/v1"
)
import _ "embed"

// Budgets follow.

// Budget counts.
type Budget[T any] struct {
\tleft int

\tevery time.Duration
} /* its own
remark */
// Take waits.
func (b *Budget[T]) Take() {
\t_ = `
func inString() {}
`
}
var a = 1; var b = 2 // both

var (
\tpod = v1.Pod{
\t}
\tc = 3
)

func last() {
}

// The end.
"""


def test_a_go_file_gives_its_header_and_each_declaration_with_its_comments(tmp_path):
    seed = read_seed(tmp_path, GO_FILE, "pkg/retry.go")
    ranges = [(1, 12), (14, 22), (23, 28), (29, 29), (31, 35), (37, 40)]
    assert [excerpt.seed_lines for excerpt in seed.excerpts] == ranges
    assert [excerpt.origin for excerpt in seed.excerpts] == [Origin("pkg/retry.go", lines) for lines in ranges]


def test_notes_cut_and_join_in_a_go_file(tmp_path):
    notes = '---\ncut_before: ["// Package retry"]\nno_cut_before: ["// Take waits", "var a"]\n---'
    seed = read_seed(tmp_path, GO_FILE, "retry.go", notes)
    assert [excerpt.origin.lines for excerpt in seed.excerpts] == [(1, 3), (5, 12), (14, 29), (31, 35), (37, 40)]


@pytest.mark.parametrize(
    "text", ["\treturn nil\n}\n", "package a\n\nfunc a() {}\n\npackage b\n", "package a\n\n\tx++\n}"]
)
def test_fragments_saved_as_go_are_a_dump(tmp_path, text):
    assert read_seed(tmp_path, text, "pasted.go").shape == "dump"


def test_what_a_whole_file_tells_of_its_lines():
    file = GoFile(GO_FILE.split("\n"))
    assert [(each.alias, each.path) for each in file.imports] == [
        (None, "time"),
        ("v1", "k8s.io/api/core/v1"),
        ("_", "embed"),
    ]
    openings = {line: file.opening_at(line) for line in range(1, 41) if file.opening_at(line) is not Opening.CODE}
    assert openings == dict.fromkeys([2, 3, 22], Opening.COMMENT) | dict.fromkeys([26, 27], Opening.RAW_STRING)
    around = {line: file.declaration_at(line) for line in (17, 18, 26, 33, 34, 38)}
    enclosing = [each.label if each and each.line < line else None for line, each in around.items()]
    assert enclosing == [None, "type Budget", "Budget.Take", "var pod", None, "func last"]


ARTICLE = """\
---
date: today
---
# Retries in *practice*

Why we retry.

## The `Take` [method](https://example.com)

It waits, as [the RFC][rfc] says.

```golang title="take.go"

func Take() {
\twait()

}
```

And that is all of it.

## Settings

Two kinds.

### As a file

1. Write this:

   ~~~YAML
   retries:
     most: 3
   ~~~

```
```

Then run:

````
```
# not a heading
````

Good luck.

[rfc]: https://example.com/rfc
"""


def test_each_fence_is_an_excerpt_in_its_language(tmp_path):
    seed = read_seed(tmp_path, ARTICLE, "retries.md")
    assert texts(seed) == ["func Take() {\n\twait()\n\n}", "retries:\n  most: 3", "```\n# not a heading"]
    assert [excerpt.seed_lines for excerpt in seed.excerpts] == [(14, 17), (31, 32), (41, 42)]
    assert [excerpt.language for excerpt in seed.excerpts[:2]] == ["go", "yaml"]


def test_headings_become_titles_and_no_prose_is_lost(tmp_path):
    seed = read_seed(tmp_path, ARTICLE, "retries.md")
    assert (seed.title, seed.introduction) == ("Retries in practice", "Why we retry.")
    assert [excerpt.title for excerpt in seed.excerpts] == ["The Take method", "As a file", "As a file (2)"]
    assert [[note.markdown for note in excerpt.notes] for excerpt in seed.excerpts] == [
        ["It waits, as [the RFC][rfc] says.\n\n[rfc]: https://example.com/rfc", "And that is all of it."],
        ["## Settings\n\nTwo kinds.\n\n1. Write this:"],
        ["```\n```\n\nThen run:", "Good luck."],
    ]


def test_a_section_without_a_fence_stays_out_of_the_next(tmp_path):
    text = "## Aim\nSpeed.\n## One\n```\na()\n```\n## Questions\nNone.\n## Two\nBoth.\n### Command\n```\nb()\n```"
    seed = read_seed(tmp_path, text, "review.md")
    assert seed.introduction == "## Aim\nSpeed."
    assert [(excerpt.title, [note.markdown for note in excerpt.notes]) for excerpt in seed.excerpts] == [
        ("One", ["## Questions\nNone."]),
        ("Command", ["## Two\nBoth."]),
    ]


def test_several_top_headings_title_their_fences(tmp_path):
    seed = read_seed(tmp_path, "# One\n```go\na()\n```\n# Two\n```go\nb()", "two.md")
    assert (seed.title, [excerpt.title for excerpt in seed.excerpts]) == (None, ["One", "Two"])
    assert texts(seed) == ["a()", "b()"]


@pytest.mark.parametrize(("name", "text"), [("a.md", "func a() {}"), ("a.txt", "s := `\n```\n<b>bold</b>\n```\n`")])
def test_only_markdown_files_are_read_for_fences(tmp_path, name, text):
    assert texts(read_seed(tmp_path, text, name)) == [text]


@pytest.mark.parametrize(
    "newer",
    [
        "func (b Box) Map[V any](v V) V { return v }",
        "var lim = new(base(3))",
        "enum Color {\n\tRed\n}",
        "contract sized(x T) {}",
    ],
)
def test_newer_go_is_one_declaration_among_the_others(tmp_path, newer):
    parts = ["package p", "func first() {}", newer, "func last() {}"]
    assert texts(read_seed(tmp_path, "\n\n".join(parts), "a.go")) == parts


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [
        ("d.py", "def bake(loaf):\n    return warm(loaf)", "python"),
        ("d.rs", "fn bake(loaf: Loaf) {\n    warm(loaf);\n}", "rust"),
        ("d.proto", "message Loaf {\n  string name = 1;\n}", "protobuf"),
        ("d.sh", "bake() {\n  warm loaf\n}", "bash"),
        ("k8s.io", "func bake() {\n\twarm()\n}", "go"),
    ],
)
def test_a_paste_has_the_language_of_its_name(tmp_path, name, text, language):
    assert [each.language for each in read_seed(tmp_path, text, name).excerpts] == [language]
