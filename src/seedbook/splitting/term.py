"""The search term that evidently produced a seed."""

import re
from collections import Counter
from collections.abc import Sequence


def search_term(excerpts: Sequence[Sequence[str]]) -> str | None:
    counts = Counter(word for lines in excerpts for word in sorted(set(re.findall(r"\w{7,}", "\n".join(lines)))))
    return next((word for word, count in counts.most_common(1) if count >= max(3, 0.7 * len(excerpts))), None)
