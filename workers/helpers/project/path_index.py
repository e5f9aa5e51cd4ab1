"""Paths, arranged so that a search of 100,000 takes milliseconds. No I/O."""

import bisect
import itertools
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz import process
from rapidfuzz.distance import LCSseq

_LEAST_SCATTERED_CHARS = 4
_SCATTERED_CANDIDATES = 1000


def _folded(text: str) -> str:
    """Removes case, accents and line breaks."""
    if not text.isascii():
        text = "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))
    return text.casefold().replace("\n", " ")


def _name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2]


class _Lines:
    """Strings joined into one, which `find` goes through at the speed of C."""

    def __init__(self, lines: list[str]) -> None:
        self._text = "\n" + "\n".join(lines) + "\n"
        self._starts = [0, *itertools.accumulate(len(line) + 1 for line in lines)]

    def holding(self, needle: str) -> Iterator[int]:
        at = self._text.find(needle)
        while 0 <= at < self._starts[-1]:
            line = bisect.bisect_right(self._starts, at) - 1
            yield line
            at = self._text.find(needle, self._starts[line + 1])


class PathIndex:
    def __init__(self, files: Iterable[str]) -> None:
        self._children: dict[str, list[str]] = defaultdict(list)
        for path in files:
            self._add(path)
        # Shallow and short first, so that the first matches found are the best of their kind.
        self._paths = sorted(
            itertools.chain.from_iterable(self._children.values()),
            key=lambda path: (path.count("/", 0, -1), len(path), path),
        )
        self._folded = [_folded(path) for path in self._paths]
        self._whole = _Lines(self._folded)
        self._names = _Lines([_name(path) for path in self._folded])

    def _add(self, path: str) -> None:
        parent = path[: path.rfind("/", 0, -1) + 1]
        if parent and parent not in self._children:
            self._add(parent)
        self._children[parent].append(path)

    def children(self, folder: str) -> list[str] | None:
        """Lists a folder ("src/", or "" for the top), subfolders first. None if it is not a known folder."""
        if folder and folder not in self._children:
            return None
        return sorted(self._children[folder], key=lambda path: (not path.endswith("/"), _folded(path)))

    def search(self, query: str) -> Iterator[str]:
        """Yields the paths that match, the best first."""
        seen = set()
        for index in self._matches(_folded(query)):
            if index not in seen:
                seen.add(index)
                yield self._paths[index]

    def _matches(self, query: str) -> Iterator[int]:
        if "/" in query:
            needles = (f"\n{query}\n", f"\n{query}", f"/{query}")
            yield from itertools.chain.from_iterable(map(self._whole.holding, needles))
        else:
            extension = query.removeprefix("*").removeprefix(".")
            by_name = (f"\n{query}\n", f"\n{query}.", f".{extension}\n", f"\n{query}", query)
            yield from itertools.chain.from_iterable(map(self._names.holding, by_name))
        yield from self._whole.holding(query)
        if len(query) >= _LEAST_SCATTERED_CHARS:
            found = process.extract(
                query,
                self._folded,
                scorer=LCSseq.similarity,
                score_cutoff=len(query),
                limit=_SCATTERED_CANDIDATES,
            )
            by_share_in_name = sorted(found, key=lambda each: -LCSseq.similarity(query, _name(each[0])))
            yield from (index for _, _, index in by_share_in_name)
