"""A folder as git knows it. Nothing here writes to the repository, or runs a program that it names."""

import io
import os
from collections.abc import Sequence
from pathlib import Path

from etabli.protocol.limits import DIFF_BYTES
from etabli.workers.git.command import GitError, git
from etabli.workers.git.contents import Content


class Checkout:
    """Paths are relative to the folder, which can lie deep in its repository."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._variables = {"GIT_NO_LAZY_FETCH": "1"}
        # Filters are switched off: each is a program, and Git LFS's writes to the repository.
        filters = {key.rpartition(".")[0] for key in self._entries("config", "-z", "--list", "--name-only")}
        keys = [
            f"{name}.{key}"
            for name in filters
            if name.startswith("filter.")
            for key in ("clean", "smudge", "process", "required")
        ]
        self._variables["GIT_CONFIG_COUNT"] = str(len(keys))
        for index, key in enumerate(keys):
            self._variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": ""}
        self._prefix = os.fsdecode(self._git("rev-parse", "--show-prefix")).removesuffix("\n")

    def is_ignored(self) -> bool:
        """Whether the repository ignores the whole folder, as one that tracks a home folder often does."""
        try:
            variables = self._variables | {"GIT_LITERAL_PATHSPECS": "0"}
            return bool(self._prefix and git(self._folder, "check-ignore", ".", variables=variables))
        except GitError:
            return False

    def head(self) -> str | None:
        try:
            return self._git("rev-parse", "--verify", "HEAD").decode().strip()
        except GitError:
            return None

    def uncommitted(self) -> set[str]:
        flags = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all")
        return {line[3:].removeprefix(self._prefix) for line in self._entries("status", *flags, "--", ".")}

    def committed_since(self, commit: str | None) -> set[str]:
        head = self.head()
        if head is None or head == commit:
            return set()
        if commit is None:
            return set(self._entries("ls-tree", "-r", "-z", "--name-only", head))
        return set(self._entries("diff-tree", "-r", "-z", "--name-only", "--relative", commit, head))

    def contents(self, commit: str | None, paths: Sequence[str]) -> dict[str, Content]:
        if commit is None or not paths:
            return {}
        lines = (line.partition("\t") for line in self._entries("ls-tree", "-l", "-z", commit, "--", *paths))
        blobs = {path: facts.split() for facts, _, path in lines if facts.split()[1] == "blob"}
        # The blob of a filtered file, such as an LFS pointer, is not the file's text.
        filtered = self._filtered(paths)
        small = [
            path for path, facts in blobs.items() if int(facts[3]) <= DIFF_BYTES and path not in filtered
        ]
        names = "".join(f"{blobs[path][2]}\n" for path in small).encode()
        batch = io.BytesIO(self._git("cat-file", "--batch", stdin=names) if small else b"")
        data = {path: batch.read(int(batch.readline().split()[-1]) + 1)[:-1] for path in small}
        return {
            path: Content(int(size), data.get(path), mode == "100755")
            for path, (mode, _, _, size) in blobs.items()
        }

    def as_checked_out(self, commit: str, path: str) -> bytes:
        """Reads a committed file with the line ends that a checkout would give it."""
        return self._git("cat-file", "--filters", f"{commit}:{self._prefix}{path}")

    def _filtered(self, paths: Sequence[str]) -> set[str]:
        entries = self._entries("check-attr", "-z", "filter", "--", *paths)
        return {
            path
            for path, value in zip(entries[::3], entries[2::3], strict=True)
            if value not in ("unspecified", "unset")
        }

    def _git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return git(self._folder, *arguments, stdin=stdin, variables=self._variables)

    def _entries(self, *arguments: str) -> list[str]:
        return os.fsdecode(self._git(*arguments)).split("\0")[:-1]
