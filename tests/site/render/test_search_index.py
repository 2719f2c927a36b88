"""The files of the search index."""

import json
import random

import pytest
from books import book_of, excerpt
from searching import write_index_with_table
from sites import REPOSITORY, run

from seedbook.site.render.search.entries import normal
from seedbook.site.render.search.index import plan_index
from seedbook.site.render.search.table import buckets_for
from seedbook.site.render.search.text import text_lines

# A needle as it is typed, a piece of text that holds it, and the part of the table that has such pieces.
NEEDLES = [
    ("e", "ee", "characters"),
    ("É", "éé", "characters"),
    ("𐐀", "𐐨𐐨", "characters"),
    ("\u212a", "kk", "characters"),
    ("ERR", "errors.New(", "words"),
    ("cafe\u0301s", "cafe\u0301s", "words"),
    ("İz", "İzmir", "words"),
    ("οδος", "ΟΔΟΣΤΡΩΜΑ", "words"),
    ("🙂x", "a🙂x", "words"),
    ("a\u2003b", "a\u2003b", "words"),
    ("rr != n", "if err != nil {", "lines"),
    ("a\xa0b", "a\xa0b", "lines"),
    ("É\t\vx", "é\t\vX", "lines"),
]
BUCKETS_IN_A_BROWSER = """
import { bucketFor } from "./table.js";
import { normal } from "./text.js";
const sizes = Array(255).fill(0);
const sorts = { characters: sizes, words: sizes, lines: sizes };
console.log(JSON.stringify(NEEDLES.map((typed) => [normal(typed), bucketFor(normal(typed), sorts)])));
"""


def files_of(excerpts):
    return {(name, content()) for name, content in plan_index(book_of(*excerpts)).items()}


def test_the_script_looks_for_a_needle_where_the_build_puts_it():
    needles = json.dumps([typed for typed, _, _ in NEEDLES])
    folder = REPOSITORY / "src/seedbook/site/assets/js/search"
    answers = json.loads(run("deno", "eval", BUCKETS_IN_A_BROWSER.replace("NEEDLES", needles), cwd=folder).stdout)
    for (typed, piece, sort), (text, bucket) in zip(NEEDLES, answers, strict=True):
        assert text == normal(typed)
        assert bucket in {f"{sort}-{number}" for number in buckets_for(normal(piece), sort, 255)}, typed


@pytest.mark.parametrize("place", [0, 50, 100])
def test_a_new_function_changes_few_files(place):
    rng = random.Random(1)
    excerpts = [excerpt("var _ = " + rng.randbytes(2000).hex(" ", 4)) for _ in range(100)]
    before, after = files_of(excerpts), files_of([*excerpts[:place], excerpt("func added() {}"), *excerpts[place:]])
    assert len(before) > 10
    assert 2 <= len(after - before) <= 4


def test_long_words_do_not_swell_the_table(tmp_path):
    rng = random.Random(1)
    write_index_with_table(book_of(*(excerpt(f"// {rng.randbytes(2000).hex()}") for _ in range(100))), tmp_path)
    assert sum(path.stat().st_size for path in tmp_path.rglob("*.js")) < 100 * 4000


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        ("<p>One <b>bo</b>ld\n&amp; wrapped<br>line</p><p>Two", ["One bold & wrapped line", "Two"]),
        ("<pre><code>a  <span>:=</span> 1\n\n\tb\n</code></pre>", ["a  := 1", "\tb"]),
        ("<table><tr><td>a</td><td>b</td></tr></table><ul><li>c<li>d</ul>", ["a b", "c", "d"]),
        ("<script>a</script><style>b</style><object><p>c</p></object><!-- d -->e", ["e"]),
        ('<td class="linenos"><pre>1</pre></td><h2 id="a">A<a class="headerlink">¶</a></h2>', ["A"]),
        ('<div data-search-exclude><div>a</div><h2 id="x">b</h2><p>c<img></div>d', ["d"]),
        ('<p>a <span data-search-exclude="">b</span> c</p><img data-search-exclude>d', ["a c", "d"]),
        ('<h2 id="a" data-search-exclude="">A</h2><p>b</p><h2 id="c">C</h2>d', ["C", "d"]),
    ],
)
def test_html_is_indexed_as_it_reads(html, lines):
    assert [line.text for line in text_lines(html)] == lines
