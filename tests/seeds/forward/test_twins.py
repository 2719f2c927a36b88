"""A link into the book stays with the very lines that it cites, and never passes to their twins."""

from dataclasses import replace

import pytest
from books import excerpt
from histories import after, follow, function

from seedbook.base.core.identity import excerpt_id
from seedbook.base.core.model import Seed
from seedbook.base.core.origin import Origin
from seedbook.seeds.forward.fates import fates_of, forwarded
from seedbook.seeds.forward.lock_update import updated_lock
from seedbook.seeds.store.lock import Lock, Run

EDITS = {
    "a like guard below": """
         func read(name string) (string, error) {
             file, err := open(name)
             if err != nil {
                 return "", err
             }
        +    err = lock(file)
        +    if err != nil {
        +        return "", err
        +    }
             return file.Text(), nil
         }""",
    "a like guard above": """
         func read(name string) (string, error) {
        +    if name == "" {
        +        return "", errBad
        +    }
             if isHidden(name) {
                 return "", errBad
             }
             return load(name)
         }""",
    "a step deleted with its check": """
         func fire(kiln *Kiln) error {
             err := kiln.Load()
             if err != nil {
                 return err
             }
        -    err = kiln.Seal()
        -    if err != nil {
        -        return err
        -    }
             return kiln.Heat()
         }""",
    "a guard deleted from the end of a block": """
         func cool(kiln *Kiln) {
             for kiln.IsHot() {
                 kiln.Vent()
        -        if kiln.IsCracked() {
        -            alarm(kiln)
        -        }
             }
             kiln.Open()
         }""",
    "a new case": """
         func cone(glaze string) int {
             switch glaze {
        +    case "ash":
        +        return 10
             case "celadon":
                 return 10
        +    case "shino":
        +        return 10
             }
             return lowest
         }""",
    "new rows": """
         var firings = []firing{
        +    {
        +        name: "raku",
        +        vented: true,
        +    },
             {
                 name: "bisque",
                 vented: true,
             },
        +    {
        +        name: "glost",
        +        vented: true,
        +    },
         }""",
    "a line moved to the next function": """
         func lock(door *Door) {
        -    audit(door.Owner)
             door.Bolt()
         }
         func unlock(door *Door) {
        +    audit(door.Owner)
             door.Unbolt()
         }""",
}


def as_released(lock):
    """The lock without what releases before 1.1 did not store."""
    return Lock(tuple(entry._replace(layout="", declares=(), tied=False) for entry in lock.entries))


def check_each_line(edit, stored=lambda lock: lock):
    rows = list(enumerate(line[8:] for line in edit.splitlines()[1:]))
    olds, news = ([(at, line[1:]) for at, line in rows if line[0] != other] for other in "+-")
    old, new = ([text for _, text in side] for side in (olds, news))
    lock = after([new], lock=stored(after([old])))
    for number, row in enumerate(olds, 1):
        expected = ("moved", excerpt_id(new), (news.index(row) + 1,) * 2) if row in news else "changed"
        assert follow(lock, old, (number, number)) == expected, row


@pytest.mark.parametrize("name", EDITS)
def test_each_line_is_followed_to_itself_or_has_changed(name):
    check_each_line(EDITS[name])


@pytest.mark.parametrize("name", ["a like guard below", "a step deleted with its check", "a new case"])
def test_also_in_the_first_edit_after_an_upgrade(name):
    check_each_line(EDITS[name], as_released)


def test_a_brace_that_an_earlier_release_gave_to_a_twin_still_ends_its_own_function():
    old, new = function("alpha"), [*function("alpha"), *function("beta")]
    runs = Run(excerpt_id(new), 1, 1, 5), Run(excerpt_id(new), 6, 13, 2)
    present, former = as_released(after([old], [new])).entries
    assert follow(Lock((present, former._replace(became=runs))), old) == ("moved", excerpt_id(new), (1, 7))


@pytest.mark.parametrize(
    ("signature", "status"),
    [
        ("func (k *Kiln) Drain() error {", "changed"),
        ("func (o *Oven) Fill() error {", "changed"),
        ("func (k *Kiln) Fill(ctx Context) error {", "moved"),
    ],
)
def test_a_body_stands_only_under_its_own_name(signature, status):
    body = function("pour", 6)[1:]
    old = ["func (k *Kiln) Fill() error {", *body]
    assert forwarded(fates_of(after([old], [[signature, *body]]))[excerpt_id(old)], (3, 4)).status == status


@pytest.mark.parametrize("is_exact_copy", [True, False])
def test_an_edited_hunk_stays_in_its_file_when_another_file_gains_a_copy(is_exact_copy):
    def searched(**files):
        hunks = (excerpt("\n".join(lines), Origin(f"{name}.go", (1, len(lines)))) for name, lines in files.items())
        return [Seed("a.txt", "grep", (), tuple(replace(hunk, origin_from="seed") for hunk in hunks))]

    old = function("store", 9)[1:10]
    edited = [*old[:3], "\tfirst()", "\tsecond()", *old[5:]]
    copy = old if is_exact_copy else [*old[:-1], "\tother()"]
    lock = updated_lock(Lock(), searched(z=old))
    for _ in range(2):
        lock = updated_lock(lock, searched(b=copy, z=edited))
        assert forwarded(fates_of(lock)[excerpt_id(old)], (3, 4)) == ("changed", excerpt_id(edited), (3,))
