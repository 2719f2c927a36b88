"""A search's term is told from its output alone, and titles say what each excerpt does with it."""

import pytest
from books import GLOSSARY
from seed_files import read_seed

from seedbook.seeds.annotate.seeds import annotate_seed

WITH_CONTEXT = """\
oven/oven.go-10-type Oven struct {
oven/oven.go:11:\tMaxHeat int
oven/oven.go-12-}
--
oven/bake.go-30-\tif o.cold {
oven/bake.go:31:\t\to.MaxHeat = limit
oven/bake.go-32-\t}
--
oven/bake.go-50-\t// Cool down.
oven/bake.go-51-\twait()
oven/bake.go:52:\to.MaxHeat--
"""


def annotated(tmp_path, text, name="seed.txt"):
    return annotate_seed(read_seed(tmp_path, text, name), GLOSSARY)


def test_a_title_has_the_role_and_the_line_of_the_match(tmp_path):
    seed = annotated(tmp_path, WITH_CONTEXT)
    assert seed.title == "Search for “MaxHeat”"
    titles = ["Declares MaxHeat in type Oven", "Sets MaxHeat (bake.go:31)", "Sets MaxHeat (bake.go:52)"]
    assert [each.title for each in seed.excerpts] == titles


def test_git_greps_function_lines_tell_what_holds_a_match(tmp_path):
    text = "a.go=3=func warm() {\na.go:9:\to.MaxHeat++\na.go:20:\tuse(MaxHeat)\nb.go:7:\tMaxHeat(1)\n"
    titles = [each.title for each in annotated(tmp_path, text).excerpts[1:]]
    assert titles == ["Sets MaxHeat in func warm", "Reads MaxHeat in func warm", "Calls MaxHeat"]


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("a.go:1:\treturn o.MaxHeat\nb.go:2:\treturn maxHeat + 1", "MaxHeat"),
        ("a.go:1:\tmu sync.Mutex\nb.go:2:var lock sync.Mutex", "sync.Mutex"),
        ('a.go:1:\t"errors"\nb.go:2:\treturn nil, err\nc.go:3:\tlog(err)', "err"),
        ('a.go:1:\tf("oven too hot")\nb.go:2:\t// It is too hot.', "too hot"),
        ("$ git grep -n loaf\na.go:1:\tbakeSlowly(loaf)", None),
        ("$ git grep -n -C1 loaf\na.go:1:\tbakeSlowly(loaf)\na.go-2-}", "loaf"),
        ("a.go:1:\tbakeSlowly(loaf)\na.go-2-}", None),
        ("a.go:1:\tbake()\nb.go:2:\tslice()", None),
        ("a.go:1:\to.MaxHeat++\n--\nb.go:2:\to.MaxHeat--", None),
    ],
)
def test_the_term_of_greps_output(tmp_path, text, term):
    found = annotated(tmp_path, text).term
    assert (found and found.lower()) == (term and term.lower())


def test_a_dumps_term_is_the_name_at_the_middle_of_its_excerpts(tmp_path):
    hunk = "\tbakingSheet.Add(loaf{0})\n\tcount{0}++\n\toven{0}.lamp9 = true\n\tlog(count{0})\n\twait({0})"
    seed = annotated(tmp_path, "\n--\n".join(hunk.format(number) for number in range(4)))
    assert seed.term == "lamp9"
    assert {(use.line, use.role) for each in seed.excerpts for use in each.uses} == {(3, "set")}
