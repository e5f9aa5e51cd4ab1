"""Reads the baseline that the first release kept: a commit, and a copy of each file that differed from it."""

import os
from pathlib import Path

import msgspec

from etabli.workers.git.checkout import Checkout
from etabli.workers.git.comparing import differing_entries
from etabli.workers.git.contents import Content, read_content
from etabli.workers.git.marks import Mark
from etabli.workers.git.snapshots import ABSENT, EXECUTABLE, LINK, PLAIN, Entry, overlay, snapshot, stand_in


class _Baseline(msgspec.Struct, frozen=True):
    commit: str | None
    # By the bytes of the path from the run's folder. None stands for a deleted file.
    files: dict[bytes, Content | None]


def converted_baseline(checkout: Checkout, file: Path) -> dict[Mark, str] | None:
    try:
        baseline = msgspec.msgpack.decode(file.read_bytes(), type=_Baseline)
    except (OSError, ValueError):
        return None
    committed = (
        checkout.resolve(f"{baseline.commit}^{{tree}}") if baseline.commit else checkout.line("mktree")
    )
    if committed is None:
        return None
    inner = checkout.folder.relative_to(checkout.root)
    copies = {str(inner / os.fsdecode(path)): content for path, content in baseline.files.items()}
    touched = {path: copy for path, copy in copies.items() if not _is_untouched(checkout.root / path, copy)}
    # The first release kept nothing of the files outside the run's folder, so their changes count from now.
    as_they_are = [
        entry
        for entry in differing_entries(checkout, committed, snapshot(checkout))
        if entry.path not in touched and (entry.path in copies or not Path(entry.path).is_relative_to(inner))
    ]
    as_they_were = [_entry(checkout, path, copy) for path, copy in touched.items()]
    return {"start": overlay(checkout, committed, as_they_are + as_they_were), "committed": committed}


def _is_untouched(file: Path, copy: Content | None) -> bool:
    now = read_content(file, 0)
    if now is None or copy is None:
        return now is copy
    return (now.size, now.modified_ns, now.executable) == (copy.size, copy.modified_ns, copy.executable)


def _entry(checkout: Checkout, path: str, copy: Content | None) -> Entry:
    if copy is None:
        return Entry(path, ABSENT, "")
    # The first release stored a time of change for every file, but none for a link.
    mode = LINK if copy.modified_ns is None else EXECUTABLE if copy.executable else PLAIN
    if copy.data is None:
        return Entry(path, mode, stand_in(checkout, copy.size or 0, copy.modified_ns or 0))
    return Entry(path, mode, checkout.line("hash-object", "-w", "--stdin", f"--path={path}", stdin=copy.data))
