"""Applies .gitignore files where git cannot: outside a repository, or in a folder that its own ignores."""

import contextlib
from collections.abc import Iterable
from pathlib import Path

from pathspec import GitIgnoreSpec

# The patterns of one .gitignore, after the prefix that its folder gives to the paths below it.
Rules = tuple[str, GitIgnoreSpec]


def rules_in(root: Path, prefix: str) -> list[Rules]:
    """The rules of the folder at `prefix`, such as "src/". Empty if it has no readable .gitignore."""
    file = root / prefix / ".gitignore"
    with contextlib.suppress(OSError, ValueError):
        # Reading a named pipe would wait for ever.
        if file.is_file():
            return [(prefix, GitIgnoreSpec.from_lines(file.read_text("utf-8-sig", "replace").splitlines()))]
    return []


def are_ignoring(nearest_first: Iterable[Rules], path: str) -> bool:
    """The nearest .gitignore that says anything of the path decides. A folder's path ends with a slash."""
    verdicts = (spec.check_file(path.removeprefix(prefix)).include for prefix, spec in nearest_first)
    return next((each for each in verdicts if each is not None), False)
