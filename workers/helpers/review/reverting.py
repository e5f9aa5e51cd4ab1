"""Works out what a revert is to write. It writes nothing."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from etabli.protocol.limits import SNAPSHOT_FILE_BYTES
from etabli.protocol.refusals import Refusal
from etabli.workers.git.snapshots import leads_through_link
from etabli.workers.git.undo import Held, read_held
from etabli.workers.helpers.review.difference import Difference
from etabli.workers.helpers.review.diffs import ends_with_crlf, split_lines, taken_back, with_crlf


def reverted(
    difference: Difference, path: str, version: str, replacements: Sequence[int] | None
) -> dict[Path, Held | None]:
    """What each file is to hold once the change, or these parts of it, are taken back."""
    change = difference.change(path)
    if change is None or change.version != version:
        raise _outdated(path)
    if (change.bytes_after or 0) > SNAPSHOT_FILE_BYTES:
        raise Refusal("not_reverted", f"{path} is too large to keep for an undo")
    old_place, place = difference.places(path)
    for each in {old_place, place}:
        _check_place(difference.root, each, path)
    if replacements is not None and change.status in ("modified", "renamed"):
        return {place: _partly(difference, path, place, replacements)}
    return {place: None, old_place: difference.original(path)}


def _partly(difference: Difference, path: str, place: Path, replacements: Sequence[int]) -> Held:
    old, new, spans = difference.texts(path)
    held = read_held(place)
    if held is None or not all(index < len(spans) for index in replacements):
        raise _outdated(path)
    on_disk = split_lines(held.data)
    if [with_crlf(line) for line in on_disk] != [with_crlf(line) for line in new]:
        raise Refusal("not_reverted", f"git stores {path} through a filter, so revert the whole file")
    if on_disk != new and ends_with_crlf(on_disk):
        old = [with_crlf(line) for line in old]
    return replace(held, data=taken_back(old, on_disk, (spans[index] for index in set(replacements))))


def _check_place(root: Path, file: Path, path: str) -> None:
    inner = file.relative_to(root)
    if {"..", ".git"} & {part.lower() for part in inner.parts} or leads_through_link(root, inner.parent):
        raise Refusal("not_reverted", f"{path} lies behind a link, or outside the checkout's own files")
    holds_files = file.is_dir() and not file.is_symlink() and any(file.iterdir())
    if holds_files or any((root / folder).is_file() for folder in inner.parents):
        raise Refusal("not_reverted", f"another file or folder is in the way of {path}")


def _outdated(path: str) -> Refusal:
    return Refusal("not_reverted", f"{path} has changed since it was shown")
