"""Names as Go's type checker resolves them, in one repository that has every awkward layout."""

import re
from uuid import uuid4

import pytest
from repositories import Book, Repo

from seedbook.base.golang.names import _SETTINGS, resolve_names, without_values

FILES = {
    "go.mod": """module example.com/shop

go 1.99

toolchain go1.99.0

require (
	example.org/log/v2 v2.3.4 // indirect
	example.org/kept v1.0.0
	example.org/old v1.0.0
	example.com/shop/api v0.0.0
)

replace example.org/old v1.0.0 => example.org/fork v1.1.0

replace example.org/log/v2 v2.0.0 => example.org/unused v1.0.0
""",
    "api/go.mod": "module example.com/shop/api\n",
    "api/v1/types.go": """package v1

import meta "example.org/meta"

// Order is what was bought,
// <b>in bold</b>.
//
// A second paragraph.
type Order struct {
	meta.Object
	Total int // in cents
}

func (o Order) String() string { return "" }
""",
    "vendor/example.org/kept/kept.go": "package kept\n\ntype Jar struct{}\n\n// Open opens it.\nfunc (Jar) Open() {}\n",
    "till/till.go": """package till

import (
	"strings"

	"example.com/shop/api/v1"
	"example.org/kept"
	"example.org/log/v2"
	"example.org/old"
)

type Till struct{ Total int }

func (t *Till) String() string { return "" }

func (t *Till) Ring(order *v1.Order, jar kept.Jar) {
	early := len(order.String())
	/* é */ t.Total += order.Total + early
	late := strings.ToUpper(order.Name)
	log.Info(late, old.Thing, bell(), order.String())
	jar.Open()
}
""",
    "till/bell_linux.go": "package till\n\nfunc bell() int { return 1 }\n",
    "till/bell_windows.go": "package till\n\nfunc bell() int { return 2 }\n\nfunc twice() int { return bell() * 2 }\n",
    "till/slow.go": "//go:build slow\n\npackage till\n\nfunc slow() { new(Till).Ring(nil, nil) }\n",
    "till/future.go": "package till\n\nfunc odd() { x := <<>> ?? }\n\nfunc after() int { return bell() }\n",
    "till/export_test.go": "package till\n\nvar Bell = bell\n",
    "till/till_test.go": 'package till_test\n\nimport "example.com/shop/till"\n\nfunc check() { till.Bell() }\n',
    "till/deep.go": """package till

import "example.org/meta"

type mid struct{ Till }

type deep struct {
	meta.Object
	mid
}

func hidden(d deep) { _, _ = d.Till, d.Total }
""",
    "till/keys.go": """package till

import "example.org/meta"

const key = "hush-1"

var (
	header = meta.Join("Bearer", `hush-2`)
	signed = meta.Sign("hush-3",
		key)
	rows []struct {
		ID int `db:"hush-4"`
	}
)

const tries = 3
""",
    "till/unlock.go": "package till\n\nfunc unlock() { print(key, header, signed, rows, tries) }\n",
    "till/fail_test.go": """package till

import "testing"

func fail(t *testing.T, b *testing.B) { t.Fatalf(""); b.Fatalf(""); t.Run("", nil) }
""",
    "till/open_windows.go": """package till

import (
	"strings"
	"syscall"
)

func open() { _, _ = syscall.CreateFile, strings.ToUpper }
""",
    "work/go.work": 'go 1.19\n\nuse (\n\t./app // ours\n)\n\nreplace example.org/tin => "./tin cans"\n',
    "work/tin cans/go.mod": "module example.org/renamed\n",
    "work/tin cans/tin.go": "package tin\n\nfunc Seal() {}\n",
    "work/app/go.mod": """module example.com/app

require (
	example.org/tin v1.0.0
	example.com/shop/api v1.0.0
)

replace example.org/tin => example.org/overruled v1.0.0

replace example.com/shop/api => example.org/forked/api v1.2.0
""",
    "work/app/app.go": """package app

import (
	"example.com/shop/api/v1"
	"example.org/tin"
)

func pack(v1.Order) { tin.Seal() }
""",
    "till/init.go": 'package till\n\n//go:generate touch ran\nfunc init() { panic("ran") }\n',
}
ASKED = ["till/till.go:18-21", "twice", "slow", "check", "after", "Order", "hidden", "unlock", "fail", "open", "pack"]


@pytest.fixture(scope="module")
def names(tmp_path_factory):
    root = tmp_path_factory.mktemp("names")
    book = Book(root / "book", {})
    book.add(Repo(root / "repo", FILES), *ASKED)
    return {asked: each.synced.names for asked, each in zip(ASKED, book.read(), strict=True)}


def targets(names):
    return [(each.name, each.url or "{}:{}".format(*each.place)) for each in names]


def test_each_name_leads_to_its_own_declaration_or_to_its_modules_version(names):
    assert targets(names["till/till.go:18-21"]) == [
        ("t", "till/till.go:16"),
        ("Total", "till/till.go:12"),
        ("order", "till/till.go:16"),
        ("Total", "api/v1/types.go:11"),
        ("early", "till/till.go:17"),
        ("ToUpper", "https://pkg.go.dev/strings#ToUpper"),
        ("Info", "https://pkg.go.dev/example.org/log/v2@v2.3.4#Info"),
        ("Thing", "https://pkg.go.dev/example.org/fork@v1.1.0#Thing"),
        ("bell", "till/bell_linux.go:3"),
        ("String", "api/v1/types.go:14"),
        ("jar", "till/till.go:16"),
        ("Open", "https://pkg.go.dev/example.org/kept@v1.0.0#Jar.Open"),
    ]


def test_signatures_docs_and_columns(names):
    described = [(each.signature, each.doc) for each in names["till/till.go:18-21"]]
    assert {("field Total int", "in cents"), ("var early int", ""), ("func (Jar) Open()", "Open opens it.")} < set(
        described
    )
    assert names["till/till.go:18-21"][1].uses == ((18, 10),)


def test_other_platforms_tags_tests_and_newer_syntax(names):
    assert targets(names["twice"]) == [("bell", "till/bell_windows.go:3")]
    assert targets(names["slow"]) == [("Till", "till/till.go:12"), ("Ring", "till/till.go:16")]
    assert targets(names["check"]) == [("Bell", "till/export_test.go:3")]
    assert targets(names["after"]) == [("bell", "till/bell_linux.go:3")]
    assert targets(names["Order"]) == [("Object", "https://pkg.go.dev/example.org/meta#Object")]


def test_a_member_that_a_missing_module_could_hide_is_no_link(names):
    assert targets(names["hidden"]) == [("deep", "till/deep.go:7"), ("Till", "till/deep.go:5")]


def test_no_signature_holds_a_string_from_outside_the_excerpt(names):
    signatures = [each.signature for each in names["unlock"]]
    assert len(signatures) == 5
    assert {'const key = "…"', "const tries = 3"} < set(signatures)
    assert "hush" not in " ".join(signatures)


@pytest.mark.parametrize(
    ("stored", "cleaned"),
    [
        (r'const a, b = "x\"y", `z`', 'const a, b = "…", "…"'),
        ('var cut = "a long val…', 'var cut = "…"'),
        ('const quote, url = \'"\', "https://u:p@host"', 'const quote, url = \'"\', "…"'),
        ("var key = [2]byte{0x68, 'i'}", "var key = [2]byte{…}"),
        ('func F(a int, // 5" wide b struct{ C int "tag" })', "func F(a int, // 5…"),
        ("func F(a []byte) error", "func F(a []byte) error"),
    ],
)
def test_a_stored_signature_loses_its_values(stored, cleaned):
    assert without_values(stored) == without_values(cleaned) == cleaned


def test_documentation_links_name_the_exported_type_and_the_platform(names):
    urls = [each.url.removeprefix("https://pkg.go.dev/") for each in names["fail"] + names["open"]]
    assert urls == [
        *("testing#T", "testing#B", "testing#T.Fatalf", "testing#B.Fatalf", "testing#T.Run"),
        *("syscall?GOOS=windows#CreateFile", "strings#ToUpper"),
    ]


def test_replacements_are_followed_as_go_follows_them(names):
    assert targets(names["pack"]) == [
        ("Order", "https://pkg.go.dev/example.org/forked/api@v1.2.0/v1#Order"),
        ("Seal", "work/tin cans/tin.go:3"),
    ]


def test_one_line_says_that_go_is_compiling_and_only_then(monkeypatch, capsys):
    list(resolve_names({}, None))
    assert capsys.readouterr().err == ""
    # An empty cache would cost a minute. A flag that no run had before makes Go compile only the resolver again.
    monkeypatch.setitem(_SETTINGS, "GOFLAGS", f"-buildvcs=false -gcflags=-D={uuid4()}")
    list(resolve_names({}, None))
    assert re.fullmatch("Compiling .*\n", capsys.readouterr().err)


def test_names_come_when_go_does_and_stay_when_it_goes(tmp_path, request):
    repo, book = Repo(tmp_path / "repo", FILES), Book(tmp_path / "book", {})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("shutil.which", lambda _: None)
        done = book.run("add", repo, "twice", "--to", "a.txt")
    assert done.stderr.count("Go is not on the PATH") == 1
    assert book.read()[0].synced.names is None
    book.sync(repo)
    before = book.files()
    request.getfixturevalue("without_go")
    assert "Go" not in book.run("sync", repo).stderr
    assert book.files() == before
    assert targets(book.read()[0].synced.names) == [("bell", "till/bell_windows.go:3")]
