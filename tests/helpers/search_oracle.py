"""The query language once more, as plainly as Python allows and with no index, to check the browser against."""

import html
import re
import unicodedata
from collections import defaultdict

from markdown_it import MarkdownIt

from seedbook.app.engine.options import load_project
from seedbook.base.core.problems import Problems
from seedbook.seeds.store.lock import read_lock
from seedbook.seeds.store.upstream import read_upstream
from seedbook.site.build.seeds import SeedCache

SETTINGS = ("case:yes", "case:no", "in:code", "in:notes")
PLACES = ("code", "notes", "labels")
NAMES = ("seed", "kind", "lang", "path", "sym", "import", "upstream")


def nfc(text):
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def folded(text):
    return nfc(text).lower().replace("ς", "σ")


def as_read(markdown):
    rendered = MarkdownIt("js-default").render(markdown)
    unwrapped = re.sub(r"<(p|li)>[^\n].*?</\1>", lambda block: block[0].replace("\n", " "), rendered, flags=re.DOTALL)
    return [line for line in html.unescape(re.sub(r"<[^>]*>", "", unwrapped)).split("\n") if line]


def words(query):
    """Each is (negated, name, text); a regular expression has the name "/"."""
    while query := query.lstrip():
        if pattern := re.match(r"/(?!\*)((?:\\.|[^/\\])+)/(\s|$)", query):
            yield False, "/", pattern[1]
            query = query[pattern.end() :]
            continue
        if (word := query.split()[0]) in (*SETTINGS, '""'):
            yield (False, *word.split(":")) if word in SETTINGS else (False, None, word)
            query = query.removeprefix(word)
            continue
        negated = query[0] == "-" and (query[1:2].isalpha() or query[1:2] == '"')
        query = query[negated:]
        name = next((name for name in NAMES if query.startswith(f"{name}:")), None)
        query = query.removeprefix(f"{name}:") if name else query
        text, query, *_ = (
            [*re.split(r'"(?:\s|$)', query[1:], maxsplit=1), ""] if query[0] == '"' else [*query.split(None, 1), ""]
        )
        yield negated, name, text


class Oracle:
    def __init__(self, site):
        project = load_project(site.root / "mkdocs.yml")
        self.book = defaultdict(lambda: defaultdict(list))
        for seed in SeedCache().read(
            project, read_lock(project.lock_path), read_upstream(project.upstream_dir), Problems()
        ):
            for annotated in seed.annotated.excerpts:
                excerpt, origin = annotated.excerpt, annotated.excerpt.origin
                known = self.book[excerpt.id]
                known["code"] += excerpt.lines
                known["notes"] += [line for note in excerpt.notes for line in as_read(note.markdown)]
                known["path"] += [origin.path] if origin else []
                known["labels"] += [annotated.title, *known["path"]]
                known["labels"] += [origin.repo.split("://")[1]] if origin and origin.repo else []
                known["labels"] += [origin.commit] if origin and origin.commit else []
                known["seed"].append(excerpt.seed)
                known["kind"].append(annotated.kind)
                known["lang"].append(excerpt.language)
                known["import"] += [each.path for each in annotated.outline.imports]
                known["import"] += [each.package for each in annotated.references if each.package]
                known["sym"] += [each.name for each in annotated.outline.declarations]
                known["sym."] += [each.full_name for each in annotated.outline.declarations]

    def lines(self, place="code"):
        return [line for known in self.book.values() for line in known[place] if line.strip()]

    def find(self, query):
        """The IDs that hold the query as typed, or what it has in quotes, or that answer it as parsed."""
        typed = query.strip()
        texts = [typed, typed[1:-1]] if re.fullmatch(r'".*"\s.*"', typed) else [typed]
        holders = {
            excerpt_id
            for excerpt_id, known in self.book.items()
            if any(
                folded(text) in folded("\n".join(known["code"] + known["notes"] + known["labels"])) for text in texts
            )
        }
        return sorted(holders.union(self._answering(query)))

    def _answering(self, query):
        parsed = list(words(nfc(query)))
        exact = (False, "case", "yes") in parsed
        form = nfc if exact else folded
        places = [text for _, name, text in parsed if name == "in"] or PLACES

        def holds(known, name, text):
            lines = [line for place in places for line in known[place]]
            if name == "/":
                return any(re.search(text, nfc(line), 0 if exact else re.IGNORECASE) for line in lines)
            if name in ("lang", "import", "upstream"):
                return form(text) in map(form, known[name])
            if name:
                lines = known["sym." if name == "sym" and "." in text else name]
            return form(text) in form("\n".join(lines))

        tests = [word for word in parsed if word[1] not in ("case", "in")]
        return sorted(
            excerpt_id
            for excerpt_id, known in self.book.items()
            if all(holds(known, name, text) != negated for negated, name, text in tests)
        )
