"""Links into seeds that the first release misread as dumps."""

import pytest
from seed_files import read_seed

from seedbook.base.core.identity import excerpt_id
from seedbook.seeds.forward.fates import fates_of, forwarded
from seedbook.seeds.forward.lock_update import updated_lock
from seedbook.seeds.store.lock import Entry, Lock, line_hash


@pytest.mark.parametrize(
    ("text", "line", "now"),
    [
        ('     8\timport (\n     9\t\t"os"\n    10\t)', 2, 2),
        ('import\xa0(\n\xa0\xa0alias\xa0"os"\n)', 2, 2),
        ('--- a/a.go\n+++ b/a.go\n@@ -1,2 +1,2 @@\n import (\n-\t"io"\n\\ No newline at end of file\n+\t"os"', 7, 3),
        ('==> a.go <==\nimport "io"\n==> b.go <==\nimport "os"', 4, 1),
    ],
)
def test_a_line_is_followed_by_its_place_in_the_file(tmp_path, text, line, now):
    lines = text.split("\n")
    old = Entry(excerpt_id(lines), "seed.txt", tuple(map(line_hash, lines)))
    seed = read_seed(tmp_path, text)
    lock = updated_lock(Lock((old,)), [seed])
    assert forwarded(fates_of(lock)[old.id], (line, line)) == ("moved", seed.excerpts[-1].id, (now,))
    assert updated_lock(lock, [seed]) == lock
