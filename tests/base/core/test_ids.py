"""Published links rest on these IDs. If a test here fails, mend the code and never the table."""

import pytest

from seedbook.base.core.identity import excerpt_id

PUBLISHED = {
    "000_40cfb45554b80945.txt": {
        (1, 19): "90233c7b6a13",
        (21, 25): "ffe9072538a3",
        (27, 28): "2ab1ead4032e",
        (30, 39): "56a2dc88f81a",
        (41, 50): "de5722e6f67a",
        (52, 59): "82496ce421de",
        (61, 70): "3ba751cd8293",
        (72, 81): "389f0832ca7a",
        (83, 90): "44d04472b796",
        (92, 104): "5a389edd6d07",
    },
    "001_2a0417d640572a72.txt": {
        (1, 1): "8f8e83b4e711",
        (3, 6): "bf5c020fd7a6",
        (8, 13): "862ce81936ef",
        (15, 19): "d5af0fa7ae2f",
        (21, 27): "322c13d23b45",
        (29, 34): "035b6def5cba",
        (36, 52): "645e777cb8c2",
        (54, 70): "154a34d293f5",
        (72, 72): "b6d8141aca38",
        (74, 83): "f26f88f1d0b3",
    },
    "002_708b3f2372aa3975.txt": {
        (1, 8): "5701da06f585",
        (10, 19): "17fc2d81826f",
        (21, 29): "7f659aaf23d3",
        (31, 40): "7ef99029dccb",
        (42, 50): "a50db322fe3d",
        (52, 61): "d6f162a2062b",
        (63, 74): "9e02ee21f3fe",
        (76, 91): "934e5c6a2998",
        (93, 99): "9f8cfdc5df6a",
        (101, 109): "364aea3ab141",
    },
}


def test_the_first_three_seeds_keep_their_ids(own_site):
    built = {(e["seed"], tuple(e["seed_lines"]), e["id"]) for e in own_site.excerpts() if e["seed"] in PUBLISHED}
    assert built == {(seed, lines, id_) for seed, ids in PUBLISHED.items() for lines, id_ in ids.items()}


@pytest.mark.parametrize("lines", [["caf\u00e9", "", "x"], ["\tcafe\u0301 \r", "  ", "x"]])
def test_an_id_is_blind_to_unicode_form_and_the_space_around_lines(lines):
    assert excerpt_id(lines) == "77cfe5362948"
