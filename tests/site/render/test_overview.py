"""What opens a seed's page."""

import re

from books import book_of, excerpt
from markupsafe import Markup

from seedbook.base.core.model import Hunk, Note
from seedbook.base.core.origin import Origin
from seedbook.site.render.chapters import Chapters


def hit(text, path, line=2):
    return excerpt(text, Origin(path, (10, 10 + text.count("\n"))), matched=(line,))


def seed_page(*excerpts):
    return dict(Chapters(book_of(*excerpts)).plan())["s/a/"]().body


def listed(html):
    links = re.findall(r'<a data-use="(\w+)" href="([^"]*)"><code>(.*?)</code>', html)
    return [(role, url, Markup(re.sub("<[^>]*>", "", code)).unescape()) for role, url, code in links]


def test_matching_lines_are_listed_by_role_with_tests_and_generated_code_folded():
    hits = [
        hit("\tcool()\n\tuse(&o.MaxHeat) // <b> https://example.com", "bake.go"),
        hit("\t// MaxTemp is the limit.\n\tMaxHeat int\n}", "oven.go"),
        hit("\twarm()\n\to.MaxHeat = 1", "bake_test.go"),
        hit("\tcopy()\n\tout.MaxHeat = in.MaxHeat", "zz_generated.go"),
    ]
    html = seed_page(*hits)
    expected = [("declared", hits[1]), ("read", hits[0]), ("set", hits[2]), ("set", hits[3])]
    assert listed(html) == [(role, f"#{each.id}-L2", each.lines[1]) for role, each in expected]
    assert all(f'id="{each.id}-L2"' in html for each in hits)
    unfolded, tests, generated = html.partition("</nav><div")[0].split("<details>")
    assert "MaxTemp is the limit." in unfolded and "oven.go:11" in unfolded
    assert "1 line in tests" in tests and "1 line in generated code" in generated


def test_a_large_search_shows_a_few_lines_and_leads_to_all():
    hits = [hit(f"\twarm()\n\to.MaxHeat = {number}", f"{number}.go") for number in range(60)]
    html = seed_page(*hits)
    assert len(listed(html.partition("<details>")[0])) == 6
    assert listed(html)[-1][1] == f"../../e/{hits[-1].id}/#L2"


def test_a_search_whose_term_is_not_known_claims_no_role():
    html = seed_page(hit("\twarm()\n\tbake(1)", "a.go"), hit("\twarm()\n\tslice(2)", "b.go"))
    assert "b.go:11" in html and "data-use" not in html


def test_any_other_seed_says_what_it_holds():
    assert "3 lines in 1 excerpt. It declares 1 type and 2 functions." in seed_page(
        excerpt("type A int\nfunc b() {}\nfunc c() {}")
    )
    assert "It adds 2 lines and removes 1 line." in seed_page(excerpt("-a\n+b\n+c", language="diff", hunk=Hunk()))


def test_a_note_below_the_lines_that_a_seeds_page_shows_has_a_sign_there():
    long = excerpt("\n".join(f"\tstep{number}()" for number in range(400)), notes=(Note("Mind *this*.", (350, 351)),))
    assert f'<a href="../../e/{long.id}/#L350-L351">lines 350–351</a>: Mind this.' in seed_page(long)


def test_the_glossary_waits_to_be_asked_for_above_a_written_note():
    text = "\tq.AddRateLimited(key)\n\tbake()"
    above, below = (seed_page(excerpt(text, notes=(Note("Why.", (line, line)),))) for line in (2, 1))
    assert 'class="sb-idiom sb-basic"' in above
    assert 'class="sb-idiom"' in below
