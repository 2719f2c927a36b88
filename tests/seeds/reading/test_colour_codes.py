"""Colour codes that are part of a file, in output that a terminal did or did not colour."""

import subprocess

import pytest
from repositories import Repo
from seed_files import read_folder, read_seed

LINES = ["package ink", "", 'var red = "\x1b[31m"', "\x1b[1;31mneedle\x1b[m", "var needle, plain int"]
COMMANDS = ["git show {}", "git grep {} -n -C9 needle", "git grep {} -C9 needle HEAD", "grep {} -Hn -C9 needle a.go"]


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ink")
    Repo(folder, {"a.go": "\n".join(LINES) + "\n"})
    return lambda command: subprocess.run(command.split(), cwd=folder, capture_output=True, check=True).stdout


@pytest.mark.parametrize("command", [*COMMANDS, "cat -n a.go"])
def test_output_without_colours_keeps_those_of_the_file(output, tmp_path, command):
    (excerpt,) = read_seed(tmp_path, output(command.format("--color=never"))).excerpts
    assert [text for _, text in excerpt.in_file()] == LINES


@pytest.mark.parametrize("command", COMMANDS)
def test_coloured_output_warns_where_it_loses_a_code_of_the_file(output, tmp_path, command):
    printed = output(command.format("--color=always"))
    (seed,), problems = read_folder(tmp_path, {"a.txt": printed})
    line = next(number for number, text in enumerate(printed.split(b"\n"), 1) if b"var red" in text)
    assert "\x1b" not in seed.excerpts[0].text
    assert [f"a.txt:{line}: a colour code here" in warning for warning in problems.warnings] == [True]


def test_a_match_that_a_second_grep_coloured_is_a_warning(tmp_path):
    [warning] = read_folder(tmp_path, {"a.txt": "a.go:3:var \x1b[01;31m\x1b[Kneedle\x1b[m\x1b[K int\n"})[1].warnings
    assert "a.txt:1: a colour code here" in warning
