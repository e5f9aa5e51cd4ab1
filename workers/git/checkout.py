"""A checkout, read without running any program that its repository names."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from etabli.workers.git.clone_settings import skipped_filters
from etabli.workers.git.command import GitError, check_ignore, git, git_line, split_entries
from etabli.workers.git.placeholders import without_placeholders
from etabli.workers.git.repository import checkout_root

# Looking inside a submodule would run its own filters. Its commit is still compared.
_STATUS = (
    "status",
    "--porcelain",
    "-z",
    "--no-renames",
    "--untracked-files=all",
    "--ignore-submodules=dirty",
)

_SETTINGS = {
    # Otherwise git could refuse to stage a file with mixed line ends, and no snapshot could be taken.
    "core.safecrlf": "false",
    # A split index would leave a file in the repository for each private index that we write.
    "core.splitIndex": "false",
    "diff.suppressBlankEmpty": "false",
}


class Checkout:
    """The whole of the checkout around a folder. Paths are from its root."""

    def __init__(self, folder: Path) -> None:
        root = checkout_root(folder)
        if not os.path.lexists(root / ".git"):
            raise GitError("the folder is in no repository")
        self.folder, self.root = folder, root
        self._settings = _SETTINGS | skipped_filters(root)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Checkout) and other.root == self.root

    def __hash__(self) -> int:
        return hash(self.root)

    def git(
        self,
        *arguments: str,
        stdin: bytes = b"",
        variables: Mapping[str, str] | None = None,
        statuses: tuple[int, ...] = (0,),
    ) -> bytes:
        variables = {"GIT_WORK_TREE": str(self.root), **(variables or {})}
        return git(
            self.root,
            *arguments,
            stdin=stdin,
            variables=variables,
            settings=self._settings,
            statuses=statuses,
        )

    def line(self, *arguments: str, stdin: bytes = b"") -> str:
        return os.fsdecode(self.git(*arguments, stdin=stdin)).removesuffix("\n")

    def entries(self, *arguments: str) -> list[str]:
        """For a command that is given `-z`."""
        return split_entries(self.git(*arguments))

    def status(self, *flags: str, variables: Mapping[str, str] | None = None) -> list[str]:
        lines = split_entries(self.git(*_STATUS, *flags, variables=variables))
        return without_placeholders(self.root, lines)

    def resolve(self, name: str) -> str | None:
        found = self.git("rev-parse", "-q", "--verify", "--end-of-options", name, statuses=(0, 1))
        return found.decode().strip() or None

    def committed_tree(self) -> str:
        """The tree of HEAD, which is empty before the first commit."""
        return self.resolve("HEAD^{tree}") or self.line("mktree")

    def ignored(self, paths: Iterable[str]) -> set[str]:
        return check_ignore(self.root, paths, variables={"GIT_WORK_TREE": str(self.root)})

    def ignores_folder(self) -> bool:
        """Whether git ignores the folder itself, as a repository that tracks a home folder often does."""
        return self.folder != self.root and bool(self.ignored([str(self.folder.relative_to(self.root))]))


def common_folder(folder: Path) -> Path:
    """The `.git` that all the worktrees of the folder's repository share."""
    return (folder / git_line(folder, "rev-parse", "--git-common-dir")).resolve()


def git_folder(root: Path) -> Path:
    """Where git keeps what is particular to this checkout, such as its index."""
    return Path(git_line(root, "rev-parse", "--absolute-git-dir"))
