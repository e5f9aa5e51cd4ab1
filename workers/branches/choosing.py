"""Which files a commit takes. A file that the person has staged is left out, unless they ask for it."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePath

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.branches import UncommittedFile
from etabli.protocol.text import well_formed


def choose_files(
    files: Sequence[UncommittedFile], root: Path, paths: Sequence[str], *, with_staged: bool
) -> tuple[list[UncommittedFile], list[UncommittedFile]]:
    """Gives the files to commit, and the staged ones that stay. A path is never a pattern."""
    if not files:
        raise Refusal("job_refused", "there is nothing to commit")
    named = {_from_root(path, root): path for path in paths or ["."]}
    chosen, reached, matched = [], [], set()
    for file in files:
        path = PurePath(well_formed(file.path))
        if matches := named.keys() & {path, *path.parents}:
            matched |= matches
            reached.append(file)
            if with_staged or not file.staged or path in named:
                chosen.append(file)
    if unknown := [typed for path, typed in named.items() if path not in matched]:
        raise Refusal(
            "in_the_way", "these paths, from the repository's root, have nothing to commit", unknown
        )
    if not with_staged and (partly := [file.path for file in chosen if file.staged == "partly"]):
        why = "these files have changed since they were staged; --staged commits them as they are now"
        raise Refusal("in_the_way", why, partly)
    if not chosen:
        staged = [file.path for file in reached]
        raise Refusal("in_the_way", "only staged files are left; name them, or pass --staged", staged)
    taken = set(chosen)
    return chosen, [file for file in files if file.staged and file not in taken]


def _from_root(path: str, root: Path) -> PurePath:
    if not path:
        raise Refusal("job_refused", "a path is empty")
    return PurePath(os.path.relpath(root / path, root))
