"""The judge's cases, in one table.

A case is some versions of a repository, one commit each. The first marks the cited lines with `»`, and the last marks
where they are then said to be. A version is the text of a.go, or those files that differ from the version before.
"""

from dataclasses import dataclass
from typing import NamedTuple

import pytest
from commit_graphs import Graph, verdicts_on


class Merge(NamedTuple):
    """A branch of some versions and its merge, which has the branch's last version unless it is given one."""

    branch: list
    result: object = None


@dataclass
class Case:
    said: str
    """The status, then each commit by its number: bare if it changed the lines, and behind `~` if it is nearby."""
    versions: list

    def __init__(self, said, *versions):
        self.said, self.versions = said, versions


def go(*declarations, head="package oven\n"):
    return "\n".join([head, *declarations])


def func(name, *lines, signature="() error"):
    """A function. A mark before a line stays before its indentation."""
    body = (f"»\t{line[1:]}" if line.startswith("»") else line and f"\t{line}" for line in lines)
    return "\n".join([f"func {name}{signature} {{", *body, "}", ""])


def run(*lines):
    return go(func("Run", *lines))


def cited(lines):
    """These lines with the mark. A text gives a text."""
    if isinstance(lines, str):
        return "".join(f"»{line}\n" for line in lines.splitlines())
    return [f"»{line}" for line in lines]


def step(name, result="err"):
    return [f"{name}, err := {name}Client()", "if err != nil {", f"\treturn {result}", "}"]


def guarded(name, result="err"):
    """A step whose check is cited."""
    call, *check = step(name, result)
    return [call, *cited(check)]


def row(name, allow):
    return ["\t{", f'\t\tname: "{name}",', f"\t\tallow: {allow},", "\t},"]


def table(*rows):
    return run("tests := []test{", *(line for each in rows for line in each), "}")


GUARD = ["if !user.Verified {", '\treturn errors.New("unverified user")', "}"]
HASHING = ["sum := sha256.Sum256(body)", "record(sum, ledger)"]
IDIOM = ["ctx, cancel := WithCancel(Background())", "defer cancel()"]
DELETE = func("Delete", "user := find(id)", *cited(GUARD), "return store.Remove(user)")
UNGUARDED = func("Delete", "user := find(id)", "return store.Remove(user)")
PLAIN_DELETE = DELETE.replace("»", "")
LIST = func("List", "all := store.Everything()", "return render(all)")
LICENCE = "// Copyright The Oven Authors.\n\npackage oven\n"
WEB = "services:\n  web:\n    image: web\n{}  worker:\n    image: worker\n{}"
ROOTLESS = "    security:\n      root: no\n"


def built_if(constraint):
    return go(DELETE, head=f"{constraint}\n\npackage oven\n")


WHOLE = cited(PLAIN_DELETE)
EDITED_WHOLE = WHOLE.replace("find", "lookUp")

CASES = {
    # Lines that stand
    "another function is edited": Case("same", go(DELETE, LIST), go(DELETE, LIST.replace("render", "show"))),
    "a function is put above": Case("moved", go(DELETE), go(LIST, DELETE)),
    "a line nearby is edited": Case("same ~1", go(DELETE), go(DELETE.replace("find", "lookUp"))),
    "gofmt realigns fields": Case(
        "same ~1",
        go("type Oven struct {\n»\theat int // in kelvin\n»\tdoor bool\n}\n"),
        go("type Oven struct {\n»\theat    int   // in kelvin\n»\tdoor    bool\n\tthermal Probe\n}\n"),
    ),
    "a blank line is put between": Case("moved", run(*cited(HASHING)), run(*cited([HASHING[0], "", HASHING[1]]))),
    "a blank line parts a comment from its function": Case(
        "same", go("»// Run bakes the bread.\n" + func("Run")), go("»// Run bakes the bread.\n\n" + func("Run"))
    ),
    "a comment joins the function below": Case(
        "same ~1", go("»// Helpers for baking.\n", func("Run")), go("»// Helpers for baking.\n" + func("Run"))
    ),
    "a licence is put above a group": Case(
        "moved", go("»const (\n»\tCold = 1\n\tHot = 2\n)\n"), go("»const (\n»\tCold = 1\n\tHot = 2\n)\n", head=LICENCE)
    ),
    "a signature is wrapped above a local group": Case(
        "moved ~1",
        go(func("Run", "»var (", "»\theat = 1", "»)", signature="(a int, b int) error")),
        go(func("Run", "»var (", "»\theat = 1", "»)", signature="(\n\ta int,\n\tb int,\n) error")),
    ),
    "an import moves past three": Case(
        "moved ~1",
        go('import (\n\t"z"\n»\t"a"\n»\t"b"\n»\t"c"\n)\n'),
        go('import (\n»\t"a"\n»\t"b"\n»\t"c"\n\t"z"\n)\n'),
    ),
    "they go elsewhere in their function": Case(
        "moved ~1", run(*cited(HASHING), "open(door)", "shut(door)"), run("open(door)", "shut(door)", *cited(HASHING))
    ),
    "they come under another condition": Case(
        "moved ~1", run("»spark(gas)", "wait()"), run("if cold {", "»\tspark(gas)", "}", "wait()")
    ),
    "a blank line at the end belongs to no function": Case(
        "same", go(cited(LIST) + "»", PLAIN_DELETE), go(cited(LIST) + "»", UNGUARDED)
    ),
    "a blank line alone is cited": Case("moved", go(LIST + "»", UNGUARDED), go(LIST + "»", UNGUARDED, head=LICENCE)),
    "the function is copied": Case("same", go(DELETE), {"a.go": go(DELETE), "0.go": go(PLAIN_DELETE)}),
    "tabs become spaces": Case("same", go(DELETE), go(DELETE.replace("\t", "  "))),
    "the function gets its first comment": Case("moved ~1", go(DELETE), go(f"// Deprecated: races.\n{DELETE}")),
    "the file is renamed": Case("moved", go(DELETE), {"a.go": None, "x/b.go": go(DELETE)}),
    "the function goes to another package": Case("moved", go(DELETE, LIST), {"a.go": go(LIST), "x/b.go": go(DELETE)}),
    "the function gets a new name": Case("same ~1", go(DELETE), go(DELETE.replace("Delete", "Erase"))),
    "the function becomes a method": Case("same ~1", go(DELETE), go(DELETE.replace("Delete", "(s *Shop) Delete"))),
    "a body goes to a helper that is called": Case(
        "moved ~1",
        run("open(door)", *cited(HASHING)),
        {"a.go": run("open(door)", "note()"), "b.go": go(func("note", *cited(HASHING)))},
    ),
    "a check goes to a helper with its call": Case(
        "moved ~1",
        run(*step("kube"), *guarded("oven")),
        go(func("Run", *step("kube"), "return light()"), func("light", *guarded("oven"))),
    ),
    "the function that they left is edited": Case(
        "moved ~1",
        run("open(door)", *cited(HASHING)),
        go(func("Run", "open(door)", "note()"), func("note", *HASHING)),
        go(func("Run", "open(hatch)", "note()"), func("note", *cited(HASHING))),
    ),
    "an extraction is undone": Case(
        "same ~1 ~2 ~3",
        run("open(door)", *cited(HASHING)),
        go(func("Run", "open(door)", "note()"), func("note", *HASHING)),
        run("open(door)", *HASHING),
        run("open(hatch)", *cited(HASHING)),
    ),
    "they are removed and come back": Case(
        "same ~3", go(DELETE), go(UNGUARDED), go(PLAIN_DELETE), go(DELETE.replace("find", "lookUp"))
    ),
    "the function is removed and comes back in another file": Case(
        "moved", go(DELETE, LIST), go(LIST), {"b.go": go(DELETE)}
    ),
    "a constant leaves its group": Case(
        "moved ~1",
        go("const (\n\tCold = 1\n»\tHot = 2\n)\n"),
        {"a.go": go("const (\n\tCold = 1\n)\n"), "b.go": go("const (\n»\tHot = 2\n)\n")},
    ),
    "one of two init functions is removed": Case(
        "moved",
        go(func("init", "register(a)"), func("init", "»register(b)")),
        go(func("init", "»register(b)")),
    ),
    # Build constraints
    "the file is no longer built": Case("moved ~1", go(DELETE), built_if("//go:build ignore")),
    "a constraint is only respelt": Case(
        "moved", built_if("// +build linux,!arm darwin"), built_if("//go:build darwin || (!arm && linux)\n")
    ),
    "only the form for Windows keeps the check": Case(
        "moved ~1", go(DELETE, LIST), {"a.go": go(LIST), "a_windows.go": go(DELETE), "a_linux.go": go(UNGUARDED)}
    ),
    # Lines that changed
    "a line is edited": Case("changed 1", run("»spend(1)", "wait()"), run("»pay(coins)", "wait()")),
    "a line is put between": Case("changed 1", run(*cited(HASHING)), run(*cited([HASHING[0], "log()", HASHING[1]]))),
    "a string changes its spacing": Case("changed 1", run('»say("a b")'), run('»say("a  b")')),
    "a raw string changes its indentation": Case(
        "changed 1", go("const config = `\nretry:\n»  pause: 5\n`\n"), go("const config = `\nretry:\n»pause: 5\n`\n")
    ),
    "a line is commented out": Case("changed 1", run("»spark(gas)", "wait()"), run("»// spark(gas)", "wait()")),
    "a constant is added at the end of its group": Case(
        "changed 1",
        go("const (\n\tCold = 1\n»\tHot = 2\n»)\n"),
        go("const (\n\tCold = 1\n»\tHot = 2\n»\tBurnt = 3\n»)\n"),
    ),
    "a block is put above an edited condition": Case(
        "changed 1",
        run("»if cold(oven) {", "\tspark(gas)", "}"),
        run("if open {", "\tshut(door)", "}", "»if heat < target {", "\tspark(gas)", "}"),
    ),
    "they are extracted, and then edited": Case(
        "changed ~1 2",
        run("open(door)", *cited(HASHING)),
        go(func("Run", "open(door)", "note()"), func("note", *HASHING)),
        go(func("Run", "open(door)", "note()"), func("note", *cited([HASHING[0], "record(sum)"]))),
    ),
    "they are edited and extracted, and the old function is deleted": Case(
        "changed 1 ~2",
        run("dial(host, port)", "»wait(30)"),
        run("dial(host, port)", "wait(limit)"),
        go(func("Run", "return connect()"), func("connect", "dial(host, port)", "wait(limit)")),
        go(func("connect", "dial(host, port)", "»wait(limit)")),
    ),
    "the function is rewritten under its name": Case(
        "changed 1", go(cited(LIST)), go(cited(func("List", "panic(1)", signature="(page int) int")))
    ),
    "the function is edited, and its old form copied": Case(
        "changed 1", go(WHOLE), {"a.go": go(EDITED_WHOLE), "0.go": go(PLAIN_DELETE)}
    ),
    "the function is edited in a renamed file": Case("changed 1", go(WHOLE), {"a.go": None, "z.go": go(EDITED_WHOLE)}),
    "the function is edited on its way to another package": Case(
        "changed 1", go(WHOLE, LIST), {"a.go": go(LIST), "x/z.go": go(EDITED_WHOLE)}
    ),
    "the function is renamed on its way to another package": Case(
        "changed 1", go(WHOLE, LIST), {"a.go": go(LIST), "x/z.go": go(WHOLE.replace("Delete", "Erase"))}
    ),
    "the function gets a generic receiver and an edit": Case(
        "changed 1",
        go(WHOLE.replace("Delete", "(s *Shop) Delete")),
        go(EDITED_WHOLE.replace("Delete", "(s *TypedShop[T]) Delete")),
    ),
    "a type is exported on its way to another package, beside one of its shape": Case(
        "changed 1",
        go("»type key struct {\n\tkind Kind\n\tname ID\n}\n", "type miss struct {\n\tkind Kind\n\tname ID\n}\n"),
        {
            "a.go": None,
            "x/a.go": go(
                "»type Key struct {\n\tKind Kind\n\tName ID\n}\n", "type Miss struct {\n\tkind Kind\n\tname ID\n}\n"
            ),
        },
    ),
    "a function of one line is renamed": Case(
        "changed 1", go("»func limit() int { return most }\n"), go("»func bound() int { return most }\n")
    ),
    "a function is renamed whose every line also stands beside it": Case(
        "changed 1",
        go(cited(func("raed", "open()", "read()")), func("dial", "call()", "read()"), func("put", "open()", "write()")),
        go(cited(func("read", "open()", "read()")), func("dial", "call()", "read()"), func("put", "open()", "write()")),
    ),
    "a function is put between two": Case(
        "changed 1", go(cited(f"{LIST}\n{UNGUARDED}")), go(cited(f"{LIST}\n{func('Count', 'tally()')}\n{UNGUARDED}"))
    ),
    "only a comment changes": Case(
        "changed in comments 1", run("»spark(gas) // carefuly"), run("»spark(gas) // carefully")
    ),
    "a marker changes": Case(
        "changed 1",
        go("type Oven struct {\n»\t// +optional\n»\tHeat int\n}\n"),
        go("type Oven struct {\n»\t// +required\n»\tHeat int\n}\n"),
    ),
    # Lines that are gone
    "they are written again in another package, later": Case(
        "gone 1", go(DELETE), go(UNGUARDED), {"x/b.go": go(func("Check", *GUARD))}
    ),
    "they go to a function that was there": Case(
        "gone 1", go(DELETE, LIST), go(UNGUARDED, LIST.replace("\tall", "\t" + "\n\t".join(GUARD) + "\n\tall", 1))
    ),
    "they go to a new function that is not called": Case("gone 1", go(DELETE), go(UNGUARDED, func("check", *GUARD))),
    "they go to a new function that only a string names": Case(
        "gone 1", go(DELETE), go(UNGUARDED.replace("{\n", '{\n\tsay("skipping check")\n', 1), func("check", *GUARD))
    ),
    "they go to a new method whose name was called already": Case(
        "gone 1",
        run("u.Validate()", *cited(GUARD), "audit(u)"),
        {"a.go": run("u.Validate()", "audit(u)"), "z/z.go": go(func("(o Other) Validate", *GUARD))},
    ),
    "the function is removed, and its sibling renamed": Case(
        "gone 1",
        go(func("CanRead", "»load(user)", "return has >= least"), func("CanWrite", "load(user)", "return has > least")),
        go(func("MayWrite", "load(user)", "return has > least")),
    ),
    "they go to a helper among the tests": Case(
        "gone 1",
        go(DELETE),
        {"a.go": go(UNGUARDED.replace("find", "check")), "a_test.go": go(func("check", *GUARD))},
    ),
    **{
        f"the {what} goes to {path}": Case("gone 1", go(DELETE, LIST), {"a.go": rest, path: go(PLAIN_DELETE, *more)})
        for path in ("a_test.go", "testdata/a.go", "vendor/x/a.go", "_old/a.go", "a.go.txt")
        for what, rest, more in (("function", go(LIST), []), ("file", None, [LIST]))
    },
    "rows go to another variable": Case(
        "gone 1",
        go('var denied = []string{\n\t"eve",\n»\t"mal",\n}\n', 'var allowed = []string{\n\t"ann",\n}\n'),
        go('var denied = []string{\n\t"eve",\n}\n', 'var allowed = []string{\n\t"ann",\n\t"mal",\n}\n'),
    ),
    "rows go to another variable of their group": Case(
        "gone 1",
        go('var (\n\tdenied = []string{\n»\t\t"mal",\n\t}\n\tallowed = []string{\n\t\t"ann",\n\t}\n)\n'),
        go('var (\n\tdenied = []string{\n\t}\n\tallowed = []string{\n\t\t"ann",\n\t\t"mal",\n\t}\n)\n'),
    ),
    "the function is copied, and removed later": Case("gone 2", go(DELETE), {"x/b.go": go(PLAIN_DELETE)}, go()),
    "the file is removed, and a copy was there all along": Case(
        "gone 1", {"a.go": go(DELETE), "x/b.go": go(PLAIN_DELETE)}, {"a.go": None}
    ),
    "the function is commented out": Case("gone 1", go(DELETE), go(f"/*\n{PLAIN_DELETE}*/\n")),
    "the function gives way to one that was there": Case(
        "gone 1",
        {"a.go": go(DELETE), "b.go": go(PLAIN_DELETE.replace("Delete", "Purge"))},
        {"a.go": go(PLAIN_DELETE.replace("Delete", "Purge")), "b.go": None},
    ),
    "something else is later put in their place": Case(
        "gone 1 ~2", go(DELETE), go(UNGUARDED), go(UNGUARDED.replace("\treturn", "\tlog(user)\n\treturn"))
    ),
    "imports do not lead into a new file": Case(
        "gone 1", go('»import "acme.io/pace"\n', LIST), {"a.go": go(LIST), "b.go": go('import "acme.io/pace"\n')}
    ),
    # Twins
    "a step is removed with its check": Case(
        "gone 1", run(*step("kube"), *guarded("oven"), *step("lamp")), run(*step("kube"), *step("lamp"))
    ),
    "the step above is removed": Case(
        "moved ~1", run(*step("kube"), *guarded("oven"), *step("lamp")), run(*guarded("oven"), *step("lamp"))
    ),
    "a step is removed, and the call above is edited": Case(
        "gone 1",
        run(*step("kube"), *guarded("oven"), "done()"),
        run("kube, err := kubeClient(ctx)", *step("kube")[1:], "done()"),
    ),
    "a like step is put below an edited check": Case(
        "changed 1",
        run(*guarded("kube"), *step("lamp")),
        run(*guarded("kube", "wrap(err)"), *step("oven"), *step("lamp")),
    ),
    "a twin is added, and the check is removed later": Case(
        "gone ~1 2", run(*guarded("kube"), "done()"), run(*step("kube"), *step("oven"), "done()"), run(*step("oven"))
    ),
    "a step is removed, and a like one added later": Case(
        "gone 1 ~2",
        run(*step("kube"), *guarded("oven"), "done()"),
        run(*step("kube"), "done()"),
        run(*step("kube"), *step("lamp"), "done()"),
    ),
    "the row above is removed": Case(
        "moved ~1", table(row("ann", 1), cited(row("bob", 1)), row("cy", 1)), table(cited(row("bob", 1)), row("cy", 1))
    ),
    "a row is put above, and the cited one edited": Case(
        "changed ~1 2",
        table(row("ann", 1), cited(row("bob", 2))),
        table(row("ann", 1), row("cy", 2), row("bob", 2)),
        table(row("ann", 1), row("cy", 2), cited(row("bob", 3))),
    ),
    "an idiom is new to another package": Case(
        "gone 1",
        run(*cited(IDIOM), "spark(ctx)", *IDIOM, "spin(ctx)"),
        {"a.go": run("spark(ctx)", "spin(ctx)"), "b/b.go": go(func("Light", *IDIOM))},
    ),
    # Merges
    "a branch's commits are named, and not its merge": Case(
        "changed 1 ~2",
        run("»spend(1)", "rest()", "wait(1)"),
        Merge([run("spend(2)", "rest()", "wait(1)"), run("»spend(2)", "rest()", "wait(2)")]),
    ),
    "a merge drops the lines itself": Case(
        "gone ~1 2", go(DELETE), Merge([go(PLAIN_DELETE.replace("find", "get"))], go(UNGUARDED.replace("find", "get")))
    ),
    "a merge throws a change away": Case(
        "changed 3", run("»spend(1)"), Merge([run("spend(2)")], run("spend(1)")), run("»spend(3)")
    ),
    "a merge drops a check whose twin the branch removed": Case(
        "gone ~1 2",
        run(*step("kube"), "rest()", "wait()", *guarded("oven")),
        Merge(
            [run(step("kube")[0], "rest()", "wait()", *step("oven"))],
            run(step("kube")[0], "rest()", "wait()", step("oven")[0]),
        ),
    ),
    # Files that are not Go
    "a line far below is edited": Case(
        "same", {"a.yaml": "»a: 1\nb: 2\nc: 3\nd: 4\ne: 5\n"}, {"a.yaml": "»a: 1\nb: 2\nc: 3\nd: 4\ne: 6\n"}
    ),
    "a line three below is edited": Case(
        "same ~1", {"a.yaml": "»a: 1\nb: 2\nc: 3\nd: 4\n"}, {"a.yaml": "»a: 1\nb: 2\nc: 3\nd: 5\n"}
    ),
    "a file that is not Go is renamed": Case(
        "moved", {"a.yaml": "»a: 1\nb: 2\n"}, {"a.yaml": None, "x/b.yaml": "»a: 1\nb: 2\n"}
    ),
    "it is renamed to another suffix": Case("gone 1", {"a.yaml": "»a: 1\n"}, {"a.yaml": None, "a.txt": "a: 1\n"}),
    "two like lines are edited in turn": Case(
        "changed 1 ~2",
        {"a.yaml": "auth:\n»  enabled: true\ncache:\n  enabled: true\n"},
        {"a.yaml": "auth:\n»  enabled: false\ncache:\n  enabled: true\n"},
        {"a.yaml": "auth:\n»  enabled: false\ncache:\n  enabled: false\n"},
    ),
    "a like line slides into the place of an edited one": Case(
        "changed 1",
        {"a.yaml": "auth:\n»  enabled: true\n"},
        {"a.yaml": "cache:\n  enabled: true\nauth:\n»  enabled: false\n"},
    ),
    "a line leaves its key by its indentation": Case(
        "changed 1",
        {"a.yaml": cited("retry:\n  limit: 3\n  pause: 5")},
        {"a.yaml": cited("retry:\n  limit: 3\npause: 5")},
    ),
    "a block goes to another key": Case(
        "gone 1", {"a.yaml": WEB.format(cited(ROOTLESS), "")}, {"a.yaml": WEB.format("", ROOTLESS)}
    ),
    "a block goes to another file": Case(
        "gone 1",
        {"a.yaml": WEB.format(cited(ROOTLESS), "")},
        {"a.yaml": WEB.format("", ""), "b.yaml": WEB.format(ROOTLESS, "")},
    ),
    "a key gets the opposite name": Case("gone 1", {"a.yaml": "allow:\n»- ann\n"}, {"a.yaml": "deny:\n- ann\n"}),
    "a line goes to another document": Case(
        "gone 1",
        {"a.yaml": "kind: Role\n»admin: no\n---\nkind: User\n"},
        {"a.yaml": "kind: Role\n---\nkind: User\nadmin: no\n"},
    ),
    "a new item has the old value": Case(
        "changed 1",
        {"a.yaml": "- name: web\n»  root: no\n"},
        {"a.yaml": "- name: web\n»  root: yes\n- name: proxy\n  root: no\n"},
    ),
    "an item's first line is edited": Case(
        "same ~1", {"a.yaml": "- image: web:1\n»  root: no\n"}, {"a.yaml": "- image: web:2\n»  root: no\n"}
    ),
    "a line goes to another section": Case(
        "gone 1",
        {"a.toml": "[prod]\n»debug = false\nport = 1\n[dev]\nport = 2\n"},
        {"a.toml": "[prod]\nport = 1\n[dev]\nport = 2\ndebug = false\n"},
    ),
    "a line goes to another target": Case(
        "gone 1",
        {"Makefile": "test:\n»\tgo vet\n\tgo test\nlint:\n\tstaticcheck\n"},
        {"Makefile": "test:\n\tgo test\nlint:\n\tgo vet\n\tstaticcheck\n"},
    ),
    "a target gains a prerequisite": Case(
        "same ~1", {"Makefile": "test:\n»\tgo vet\n"}, {"Makefile": "test: build\n»\tgo vet\n"}
    ),
    "a field goes to another message": Case(
        "gone 1",
        {"a.proto": "message A {\n»  int32 id = 1;\n}\nmessage B {\n}\n"},
        {"a.proto": "message A {\n}\nmessage B {\n  int32 id = 1;\n}\n"},
    ),
    "a line of SQL is commented out": Case(
        "moved ~1", {"a.sql": "»REVOKE ALL ON pay;\n"}, {"a.sql": "/*\n»REVOKE ALL ON pay;\n*/\n"}
    ),
    "a new section has the old line": Case(
        "changed 1",
        {"a.md": "## Write\n\n»Auth: required\n"},
        {"a.md": "## Write\n\n»Auth: none\n\n## Purge\n\nAuth: required\n"},
    ),
    "a heading is reworded": Case(
        "same ~1", {"a.md": "## Write\n\n»Auth: required\n"}, {"a.md": "## Writing\n\n»Auth: required\n"}
    ),
}


def marked_place(files):
    for path, text in files.items():
        if numbers := [number for number, line in enumerate(text.split("\n"), 1) if "»" in line]:
            return path, (numbers[0], numbers[-1])
    return None


def add_case(graph, case):
    """Adds a case's commits. Returns the first, the last, and the place that each of those marks."""
    first, files, places = len(graph.files), {}, []

    def commit(version, *parents):
        changed = version if isinstance(version, dict) else {"a.go": version}
        files.update({path: text and text.replace("»", "") for path, text in changed.items()})
        places.append(marked_place({path: text for path, text in changed.items() if text}))
        present = {path: text for path, text in files.items() if text is not None}
        return graph.commit(present, *parents, subject=str(len(graph.files) - first))

    tip = commit(case.versions[0])
    for version in case.versions[1:]:
        if isinstance(version, Merge):
            side = tip
            for each in version.branch:
                side = commit(each, side)
            tip = commit(version.result or version.branch[-1], tip, side)
        else:
            tip = commit(version, tip)
    return first, tip, places[0], places[-1]


@pytest.fixture(scope="module")
def histories(tmp_path_factory):
    """One repository, with a history of its own for each case."""
    graph = Graph()
    ends = {name: add_case(graph, case) for name, case in CASES.items()}
    return graph, graph.write(tmp_path_factory.mktemp("cases"), 0), ends


@pytest.mark.parametrize("name", CASES)
def test_the_verdict_has_its_status_its_place_and_its_commits(histories, name):
    graph, repository, ends = histories
    first, last, cited_place, place_now = ends[name]
    [verdict] = verdicts_on([(graph.hashes[first], *cited_place)], repository, graph.hashes[last])
    commits = [edit.commit.subject if edit in verdict.edits else f"~{edit.commit.subject}" for edit in verdict.history]
    status = f"{verdict.status} in comments" if verdict.comments_only else verdict.status
    assert " ".join([status, *commits]) == CASES[name].said
    assert (verdict.now and (verdict.now.path, verdict.now.lines)) == place_now
    assert verdict.has_changed_nearby == (bool(commits) and not verdict.is_stale)
    assert (verdict.sign_off is not None) == verdict.is_stale
