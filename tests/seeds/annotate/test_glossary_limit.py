import pytest

from seedbook.base.core.origin import Opening
from seedbook.base.core.problems import SeedbookError
from seedbook.base.golang.lexer import lex_go
from seedbook.seeds.annotate import glossary


def test_a_pattern_that_stalls_is_an_error_that_names_its_entry(tmp_path, monkeypatch):
    monkeypatch.setattr(glossary, "_MOST_SECONDS", 0.05)
    (tmp_path / "own.yml").write_text("- {name: Taking, pattern: '(\\w+\\.?)+Take\\(', text: It pays.}")
    entries = glossary.load_glossary(tmp_path / "own.yml")

    def idioms(line):
        return [each.name for each in glossary.idioms_in(line, lex_go([line], Opening.CODE), entries)]

    assert idioms("b.Take()") == ["Taking"]
    with pytest.raises(SeedbookError, match=r"own\.yml: entry “Taking”: its pattern takes over"):
        idioms("x := aNameThatIsLongEnoughToStallThePatternForYearsAndYears")
