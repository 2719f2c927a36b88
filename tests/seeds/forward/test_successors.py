"""What becomes of a link when its excerpt changes."""

from dataclasses import replace
from itertools import pairwise

import pytest
from histories import after, edited, follow, function

from seedbook.base.core.identity import excerpt_id
from seedbook.base.core.model import Excerpt, Seed
from seedbook.base.core.origin import Origin
from seedbook.seeds.forward.fates import fates_of
from seedbook.seeds.forward.lock_update import updated_lock
from seedbook.seeds.store.located import Located
from seedbook.seeds.store.lock import Lock

A, B, C, D = map(function, ["alpha", "beta", "gamma", "delta"])
A2 = edited(A, 3)
TWIN = edited(A, 5, "\ttwin()")
IMPORTS = ["import (", '\t"context"', '\t"fmt"', '\t"os"', '\t"time"', ")"]
LICENCE = [
    "// Copyright 2020 The Authors. All rights reserved.",
    "// Use of this source code is governed by a BSD-style",
    "// license that can be found in the LICENSE file.",
]


def moved(excerpt, first, last):
    return "moved", excerpt_id(excerpt), (first, last)


def fate(lock, excerpt):
    return fates_of(lock)[excerpt_id(excerpt)]


def test_renaming_reordering_and_moving_change_nothing():
    lock = after({"a.txt": [A, B], "b.txt": [C]}, {"z.txt": [D, B], "b.txt": [C, A]})
    assert [follow(lock, excerpt, (2, 3)) for excerpt in (A, B, C)] == ["ok"] * 3


def test_an_edit_moves_the_lines_beside_it_and_changes_those_across_it():
    longer = [*A[:2], "\textra()", *A[2:]]
    lock = after([A, B], [longer, B])
    assert follow(lock, A, (1, 2)) == moved(longer, 1, 2)
    assert follow(lock, A, (3, 7)) == moved(longer, 4, 8)
    assert follow(lock, A, (2, 3)) == follow(lock, A) == "changed"


@pytest.mark.parametrize("lines", [(0, 1), (7, 8), (8, 8)])
def test_lines_that_it_never_had_are_unknown_whatever_became_of_it(lines):
    for book in ([A], [A2], [B]):
        assert follow(after([A], book), A, lines) == "unknown"


def test_an_unpublished_excerpt_is_unknown():
    assert follow(after([A]), B) == "unknown"


def test_a_chain_of_more_edits_than_python_can_recurse():
    forms = [edited(A, 3, f"\tattempt({number})") for number in range(1100)]
    entries = [after([old], [new]).entries[1] for old, new in pairwise(forms)]
    last = after([forms[-1]])
    lock = Lock((*entries, *last.entries))
    assert follow(lock, forms[0], (4, 7)) == moved(forms[-1], 4, 7)


def test_a_revert_brings_the_page_back_and_forwards_the_edit():
    lock = after([A], [A2], [A])
    assert follow(lock, A) == "ok"
    assert follow(lock, A2, (4, 5)) == moved(A, 4, 5)
    assert follow(lock, A2, (3, 3)) == "changed"


def test_a_line_that_was_edited_and_put_back_stands_again():
    last = edited(A, 6)
    assert follow(after([A], [A2], [last]), A, (2, 4)) == moved(last, 2, 4)


def test_an_excerpt_rewritten_bit_by_bit_still_has_a_successor():
    forms = [[f"new{n}()" if n < done else f"old{n}()" for n in range(6)] for done in (0, 2, 4, 6)]
    lock = after(*([form] for form in forms))
    assert follow(lock, forms[0], (1, 1)) == "changed"
    assert fate(lock, forms[0]).successors == (excerpt_id(forms[-1]),)


def test_a_split_sends_each_part_its_own_way():
    whole = [*A, "", *B, "", "}"]
    lock = after([whole, C], [A, B, ["}"], C])
    assert follow(lock, whole, (6, 7)) == moved(A, 6, 7)
    assert follow(lock, whole, (14, 15)) == moved(B, 6, 7)
    assert follow(lock, whole, (17, 17)) == moved(["}"], 1, 1)
    assert follow(lock, whole, (7, 9)) == follow(lock, whole) == "changed"


@pytest.mark.parametrize("second", [B, TWIN, ['import "fmt"']])
def test_a_merge_keeps_both_parts_apart(second):
    whole = [*A, "", *second]
    lock = after([A, second], [whole])
    assert follow(lock, A) == moved(whole, 1, 7)
    assert follow(lock, second, (1, 1)) == moved(whole, 9, 9)


def test_a_part_of_a_merged_excerpt_is_gone_once_that_part_is():
    assert follow(after([A, B], [[*A, "", *B]], [A, edited(B, 2)], [A]), B) == "gone"
    assert follow(after([A, B], [[*A, "", *B]], [A]), B) == "gone"


def test_a_cut_that_moves():
    before, now = [[*A, "", *B[:2]], B[2:]], [A, B]
    lock = after(before, now)
    assert follow(lock, before[0], (9, 10)) == moved(B, 1, 2)
    assert follow(lock, before[1]) == moved(B, 3, 7)


def test_functions_that_swap_places():
    lock = after([[*A, "", *B]], [swapped := [*B, "", *A]])
    assert follow(lock, [*A, "", *B], (1, 7)) == moved(swapped, 9, 15)
    assert follow(lock, [*A, "", *B], (9, 15)) == moved(swapped, 1, 7)


@pytest.mark.parametrize(
    "book", [{"a.txt": [B], "b.txt": [A2, C]}, {"renamed.txt": [A2, B], "b.txt": [C]}, {"a.txt": [B, D, A2]}]
)
def test_an_edit_in_the_same_build_as_a_move_or_a_rename(book):
    assert follow(after({"a.txt": [A, B], "b.txt": [C]}, book), A, (4, 5)) == moved(A2, 4, 5)


@pytest.mark.parametrize("seed", ["a.txt", "renamed.txt"])
def test_a_two_line_excerpt_edited_in_place(seed):
    old, new = ["limit := 3", "wait := 5"], ["limit := 3", "wait := 9"]
    lock = after([old], {seed: [new]})
    assert [follow(lock, old, (n, n)) for n in (1, 2)] == [moved(new, 1, 1), "changed"]


def test_nothing_ties_a_one_line_excerpt_to_what_replaces_it():
    assert follow(after([A, ["limit := 3"], B], [A, ["limit := 4"], B]), ["limit := 3"]) == "gone"


def test_an_import_block_edited_in_place():
    new = edited(IMPORTS, 3, '\t"io"')
    assert follow(after([IMPORTS, A], [new, A]), IMPORTS, (4, 6)) == moved(new, 4, 6)


def test_an_import_block_moved_as_it_gains_a_line():
    new = [*IMPORTS[:3], '\t"io"', *IMPORTS[3:]]
    assert follow(after({"a": [IMPORTS, A], "b": [B]}, {"a": [A], "b": [B, new]}), IMPORTS, (1, 3)) == moved(new, 1, 3)


def test_lines_that_gofmt_pads_lead_to_the_successor_but_count_as_changed():
    old = ["Name string", "Port int", "Host  string"]
    new = ["Name    string", "Port    int", "Host    string", "Timeout int"]
    lock = after([old], [new])
    assert (follow(lock, old, (1, 1)), fate(lock, old).successors) == ("changed", (excerpt_id(new),))
    lock = after([["// Where.", *old]], [["// Where.", *new]])
    assert [follow(lock, ["// Where.", *old], (1, n)) for n in (1, 2)] == [moved(["// Where.", *new], 1, 1), "changed"]


def test_common_lines_that_gain_one_in_place():
    old = ["if err != nil {", "\treturn err", "}"]
    assert follow(after([old, B], [new := ["err := run()", *old], B]), old) == moved(new, 2, 4)
    assert follow(after([old, B], [[*A[:-2], *old, *A[-2:]], B]), old) == "gone"


@pytest.mark.parametrize("seed", ["a.txt", "b.txt"])
def test_idioms_make_no_successor(seed):
    locking = ["\ts.mu.Lock()", "\tdefer s.mu.Unlock()"]
    old, new = ["func (s *S) Get() int {", *locking, "\treturn s.n", "}"], ["func (s *S) Reset() {", *locking, "}"]
    assert follow(after([old], {seed: [new]}), old) == "gone"


def test_a_function_that_keeps_only_its_signature():
    assert follow(after([A, B], [[A[0], *C[1:]], B]), A) == "changed"


def test_a_body_that_moves_out_of_its_function_is_followed_past_the_wrapper():
    start, end = ["\tdefer crash.Handle()", "\tdefer queue.ShutDown()"], ["\tfor range workers {", "\t}", "}"]
    old = [A[0], *start, *B[1:4], *end]
    wrapper, body = [A[0], "\treturn alphaWithContext()", "}"], ["func alphaWithContext() {", *start, *C[1:5], *end]
    lock = after([old, D], [wrapper, body, D])
    assert [follow(lock, old, lines) for lines in [(1, 1), (2, 3)]] == [moved(wrapper, 1, 1), moved(body, 2, 3)]


@pytest.mark.parametrize(
    ("shared", "earlier_path", "expected"),
    [(1, None, "changed"), (0, None, "gone"), (0, "a.go", "changed"), (1, "b.go", "gone")],
)
def test_a_hunk_that_was_mostly_rewritten_is_known_by_its_seed_and_path(shared, earlier_path, expected):
    def searched(lines):
        hunk = Excerpt(excerpt_id(lines), "a.txt", (1, 8), tuple(lines), "go", Origin("a.go", (1, 8)))
        return [Seed("a.txt", "grep", (), (hunk,))]

    old, new = function("old", 8)[1:9], function("new", 8)[1:9]
    lock = updated_lock(Lock(), searched(old))
    located = {excerpt_id(old): (Located("c0ffee1", path=earlier_path, lines=(1, 8)),)} if earlier_path else {}
    lock = updated_lock(replace(lock, located=located), searched(old[:shared] + new[shared:]))
    assert follow(lock, old, (2, 3)) == expected


@pytest.mark.parametrize("kinds", [19_000, 150])
def test_every_other_line_of_a_huge_literal_edited_twice(kinds):
    def literal(mark):
        return [f"\t{{{n % kinds}, {mark * (n % 2)}}}," for n in range(19_000)]

    lock = after([literal(1)], [literal(2)], [last := literal(3)])
    assert [follow(lock, literal(1), (n, n)) for n in (18_001, 18_002)] == [moved(last, 18_001, 18_001), "changed"]


def test_repeated_lines_stay_with_their_own_neighbours():
    old, new = [*A, "", *function("beta", 9)], [*A, "", *C, "", *function("beta", 9)]
    lock = after([old], [new])
    assert follow(lock, old, (1, 7)) == moved(new, 1, 7)
    assert follow(lock, old, (9, 20)) == moved(new, 17, 28)


def test_an_edit_among_lines_that_repeat():
    old = ["tick()", "tock()"] * 3
    lock = after([old], [new := edited(old, 3)])
    assert [follow(lock, old, lines) for lines in [(1, 2), (4, 6)]] == [moved(new, 1, 2), moved(new, 4, 6)]
    assert follow(lock, old, (3, 3)) == "changed"


@pytest.mark.parametrize("head", [[], IMPORTS, [*LICENCE, "package main", *IMPORTS]])
@pytest.mark.parametrize("seed", ["a.txt", "b.txt"])
def test_stock_lines_make_no_successor(head, seed):
    old, new = [*head, *A], [*head, *B]
    book = {"a.txt": [C], "b.txt": [D]}
    assert follow(after(book | {"a.txt": [old, C]}, book | {seed: [new, *book[seed]]}), old) == "gone"


@pytest.mark.parametrize(
    "later",
    [
        [[TWIN]],
        [[edited(TWIN, 2)]],
        [{"a.txt": [], "b.txt": [TWIN]}],
        [{"a.txt": [TWIN], "b.txt": [TWIN]}],
        [[TWIN], [edited(TWIN, 2)]],
        [[TWIN], [], [TWIN]],
        [[[*TWIN, "", *B]]],
        [[[*TWIN, "}"]]],
    ],
)
def test_a_near_duplicate_that_was_there_all_along_is_no_successor(later):
    assert follow(after([A, TWIN], *later), A) == "gone"


def test_near_duplicates_edited_together_each_keep_their_own():
    lock = after([A, TWIN], [one := edited(A, 5, "\tone()"), other := edited(A, 5, "\tother()")])
    assert [follow(lock, old, (1, 2)) for old in (A, TWIN)] == [moved(one, 1, 2), moved(other, 1, 2)]


def test_a_copy_made_while_the_original_is_edited_is_no_successor():
    lock = after([A, B], [A2, B, edited(edited(A, 1, "func copied() {"), 5)])
    assert fate(lock, A).successors == (excerpt_id(A2),)


def test_an_edit_that_makes_it_equal_to_its_near_duplicate():
    assert follow(after([A, B, TWIN], [TWIN, B, TWIN]), A, (1, 4)) == moved(TWIN, 1, 4)


def test_one_of_two_occurrences_edited():
    lock = after({"a.txt": [A, TWIN], "b.txt": [A]}, {"a.txt": [A2], "b.txt": [A]})
    assert (follow(lock, A), follow(lock, TWIN)) == ("ok", "gone")


@pytest.mark.parametrize(("first", "last"), ["ab", "ba"])
def test_an_excerpt_that_stood_in_two_seeds_leads_to_the_last(first, last):
    lock = after({first: [A, B], last: [A, C]}, {first: [B], last: [A, C]}, {first: [B], last: [C]})
    assert fate(lock, A).entry.seed == last


def test_a_deleted_excerpt_returns_as_it_was_or_edited():
    assert follow(after([A, B], [B], [B, A]), A) == "ok"
    assert follow(after([A, B], [B], [B, C], [B, C, A2]), A, (4, 5)) == moved(A2, 4, 5)


def test_one_deleted_line_does_not_return_in_any_excerpt_that_has_it():
    line = ["limit := 3"]
    assert follow(after([line, B], [B], [B, edited(A, 3, *line)]), line) == "gone"
    assert follow(after([line, B], [B], [B, new := ["// Tuned.", *line]]), line) == moved(new, 2, 2)


def test_a_successor_vanishes_and_then_its_earlier_form_returns():
    lock = after([A, B], [A2, B], [B])
    assert follow(lock, A) == "gone"
    lock = after([A, B], lock=lock)
    assert (follow(lock, A), follow(lock, A2, (1, 2))) == ("ok", moved(A, 1, 2))


def test_a_gone_excerpt_follows_its_seed_through_renames_only():
    lock = after([A, B], [B], {"b.txt": [edited(B, 2)]}, {"c.txt": [edited(B, 2)], "b.txt": [C]})
    assert fate(lock, A).entry.seed == "c.txt"
    lock = after({"a.txt": [A, B, C], "b.txt": [D]}, {"b.txt": [D, B]})
    assert fate(lock, A).entry.seed == "a.txt"


def test_every_excerpt_edited_at_once():
    old = [function(f"f{number}") for number in range(300)]
    new = [["// Reviewed.", *lines] for lines in reversed(old)]
    fates = fates_of(after(old, new))
    assert [fates[excerpt_id(lines)].successors for lines in reversed(old)] == [(excerpt_id(lines),) for lines in new]
