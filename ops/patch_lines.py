"""A call that changes several files, as a diff that a person can approve."""

import difflib
from collections.abc import Iterator

import msgspec


class _File(msgspec.Struct, forbid_unknown_fields=True):
    path: str
    old: str | None = None
    new: str | None = None
    moved_to: str | None = None


def patch_lines(files: object) -> list[str]:
    """Empty for an input of another shape, which must then be shown whole."""
    try:
        return [line for file in msgspec.convert(files, list[_File]) for line in _lines_of(file)]
    except msgspec.ValidationError:
        return []


def _lines_of(file: _File) -> Iterator[str]:
    # Quoted if need be, so that a name cannot pass for a line of the diff.
    path, moved_to = (each if each.isprintable() else repr(each) for each in (file.path, file.moved_to or ""))
    if moved_to:
        yield f"Move {path} to {moved_to}"
    else:
        yield f"{'Delete' if file.new is None else 'Write' if file.old is None else 'Edit'} {path}"
    old, new = (text.split("\n") if text else [] for text in (file.old, file.new))
    # Without the two lines that would name the file again.
    yield from list(difflib.unified_diff(old, new, lineterm=""))[2:]
