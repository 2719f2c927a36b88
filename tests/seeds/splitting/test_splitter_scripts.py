import random

from scripts import fit_splitter
from scripts.labelled import Labelled, declaration_windows
from scripts.make_seeds import Window

TREE = {"a.go": ["\tone()", "", "\ttwo()"], "b.go": ["three()"], "c.go": ["four()"]}
SEED = Labelled(TREE, [Window("a.go", 0, 3), Window("b.go", 0, 1), Window("c.go", 0, 1)], term=None)


def test_a_dump_loses_its_first_indent():
    assert SEED.excerpts() == [["one()", "", "\ttwo()"], ["three()"], ["four()"]]


def test_fitting_finds_the_odds_and_drops_rare_phrases():
    examples = [({"parts": 1.0}, n % 10 > 0) for n in range(1000)] + [
        ({"joins": 1.0}, n % 10 == 0) for n in range(1000)
    ]
    weights = fit_splitter.fit([*examples, ({"seen once": 1.0}, True)], random.Random(0))
    assert {phrase: round(weight) for phrase, weight in weights.items()} == {"parts": 2, "joins": -2}


def test_one_projects_jargon_is_no_common_word():
    other = Labelled({"d.go": ["three(jargon)"]}, [Window("d.go", 0, 1)], term=None)
    assert set(fit_splitter.word_shares([[SEED], [other]])) == {"three"}


def test_selected_declarations_are_whole():
    tree = {"a.go": ["package a", "", "func a() {", "}", "", "func b() {", "}", ""]}
    rng = random.Random(0)
    windows = {window for _ in range(20) for window in declaration_windows(tree, {"a.go": [3, 6]}, rng)}
    assert windows == {Window("a.go", 2, 4), Window("a.go", 5, 7), Window("a.go", 2, 7)}
