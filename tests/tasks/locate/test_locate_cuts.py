"""How a checkout overrules the splitter, whose decisions these tests dictate."""

import pytest
from repositories import HEADER, JITTER, PARSE, REFILL, TAKE, Repo, go_file, joined

from seedbook.base.core.model import Excerpt, Gap, Seed
from seedbook.base.git.checkout import open_checkout
from seedbook.base.git.line_index import LineIndex
from seedbook.base.git.repository import Repository
from seedbook.tasks.locate.cuts import Recutter

FIRST, MIDDLE, LAST = (f"{block.rstrip()}\n" for block in TAKE.split("\n\n"))
BRACE = "}\n"
OPEN_JITTER = JITTER.removesuffix(BRACE)
ADD, SUB, MUL, LACKED = (
    f"func {name}() int {{\n\treturn {n}\n}}\n" for n, name in enumerate(["add", "sub", "mul", "x"])
)
CALLS = ["one()\n", "two()\n", "three()\n"]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """Given the splitter's excerpts, those that the checkout holds once they are re-cut."""
    root = tmp_path_factory.mktemp("cuts")
    files = {"take.go": go_file(TAKE), "refill.go": go_file(REFILL), "jitter.go": go_file(OPEN_JITTER, BRACE)}
    files |= {f"{number}.go": go_file(text) for number, text in enumerate([ADD, SUB, MUL, *CALLS])}
    checkout = open_checkout(Repository(Repo(root / "repo", files).root), "HEAD")

    def recut(*excerpts):
        lines = tuple(joined(*excerpts).splitlines())
        cuts = {joined(*excerpts[:count]).count("\n") + 2 for count in range(1, len(excerpts))}
        gaps = tuple(Gap(blank + 1, blank + 1 in cuts, False, ()) for blank, line in enumerate(lines, 1) if not line)
        seed = Seed("a.txt", "dump", lines, (Excerpt("", "a.txt", (1, len(lines)), lines, "go"),), gaps)
        index = LineIndex(checkout, lines)
        index.add(checkout.versions)
        pieces = Recutter(seed, index, checkout).found_pieces({})
        return ["\n".join(lines[first - 1 : last]) + "\n" for first, last in pieces]

    return recut


def test_what_was_wrongly_parted_is_joined(found):
    assert found(FIRST, MIDDLE, LAST, PARSE) == [TAKE]


def test_what_was_wrongly_joined_is_parted(found):
    assert found(joined(REFILL, TAKE, HEADER)) == [REFILL, TAKE, HEADER]


def test_short_pieces_are_parted_if_the_checkout_holds_them_all(found):
    assert found(joined(*CALLS)) == CALLS


def test_short_functions_are_parted_from_those_of_another_repository(found):
    assert found(joined(ADD, SUB, LACKED, MUL)) == [ADD, SUB, MUL]
    assert found(joined(LACKED, ADD, PARSE)) == [ADD]


def test_a_cut_in_the_wrong_place_is_moved(found):
    assert found(joined(REFILL, FIRST), joined(MIDDLE, LAST)) == [REFILL, TAKE]
    assert found(OPEN_JITTER, joined(BRACE, TAKE)) == [joined(OPEN_JITTER, BRACE), TAKE]


def test_an_excerpt_is_parted_from_one_of_another_repository(found):
    assert found(joined(PARSE, TAKE)) == [TAKE]


def test_where_both_neighbours_could_have_a_block_the_splitter_decides(found):
    body = "package retry\n"
    licence = HEADER.removesuffix("\n" + body)
    assert found(HEADER, REFILL, licence, TAKE) == [go_file(REFILL), licence, TAKE]
    assert found(REFILL, joined(body, TAKE)) == [REFILL, joined(body, TAKE)]


@pytest.mark.parametrize("lacked", [go_file(PARSE), joined(BRACE, PARSE), joined(BRACE, HEADER), joined(PARSE, BRACE)])
def test_common_blocks_do_not_break_up_what_the_checkout_lacks(found, lacked):
    assert found(lacked) == []


def test_common_blocks_are_not_stolen_from_what_the_checkout_lacks(found):
    assert found(OPEN_JITTER, joined(BRACE, PARSE)) == [OPEN_JITTER]
    assert found(joined(PARSE, HEADER), TAKE) == [TAKE]


@pytest.mark.parametrize("edit", [("Lock()", "RLock()"), ("== 0", "< 1"), ("tokens--", "tokens -= cost")])
def test_an_excerpt_that_was_edited_upstream_stays_whole(found, edit):
    assert found(TAKE.replace(*edit), REFILL) == [REFILL]
