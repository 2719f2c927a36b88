"""The files of the search index."""

import json
import random

import pytest
from books import book_of, excerpt

from seedbook.render.search.index import plan_index
from seedbook.render.search.text import text_lines


def shards_of(excerpts):
    manifest = plan_index(book_of(*excerpts))["search/manifest.js"]()
    return {name for name, _ in json.loads(manifest.partition(b"=")[2])["shards"]}


def test_an_edit_changes_few_shards_and_long_words_do_not_swell_the_index():
    rng = random.Random(1)
    excerpts = [excerpt(f"// {rng.randbytes(2000).hex()}") for _ in range(100)]
    before, after = shards_of(excerpts), shards_of([excerpt("func added() {}"), *excerpts])
    assert len(before) > 8
    assert 1 <= len(after - before) <= 2
    assert sum(len(content()) for content in plan_index(book_of(*excerpts)).values()) < 2 * 100 * 4000


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        ("<p>One <b>bo</b>ld\n&amp; wrapped<br>line</p><p>Two", ["One bold & wrapped line", "Two"]),
        ("<pre><code>a  <span>:=</span> 1\n\n\tb\n</code></pre>", ["a  := 1", "\tb"]),
        ("<table><tr><td>a</td><td>b</td></tr></table><ul><li>c<li>d</ul>", ["a b", "c", "d"]),
        ("<script>a</script><style>b</style><object><p>c</p></object><!-- d -->e", ["e"]),
        ('<td class="linenos"><pre>1</pre></td><h2 id="a">A<a class="headerlink">¶</a></h2>', ["A"]),
        ('<div data-search-exclude><div>a</div><h2 id="x">b</h2><p>c<img></div>d', ["d"]),
        ('<p>a <span data-search-exclude="">b</span> c</p><img data-search-exclude>d', ["a  c", "d"]),
        ('<h2 id="a" data-search-exclude="">A</h2><p>b</p><h2 id="c">C</h2>d', ["C", "d"]),
    ],
)
def test_html_is_indexed_as_it_reads(html, lines):
    assert [line.text for line in text_lines(html)] == lines
