"""A call's changes as a diff, and its tasks as a list, for the command and for exports.

Each function gives nothing for an input of another shape, which must then be shown whole.
"""

import difflib
from collections.abc import Iterator, Mapping

import msgspec

_EDITED = ("old_string", "new_string")


class _File(msgspec.Struct, forbid_unknown_fields=True):
    path: str
    old: str | None = None
    new: str | None = None
    moved_to: str | None = None


class _Task(msgspec.Struct):
    content: str
    status: str


def take_diff(tool: str, input: dict[str, object]) -> list[str]:
    """Gives the diff's lines, and removes from `input` the arguments that they show, so that the caller does
    not print those again."""
    old, new = map(input.get, _EDITED)
    if tool == "Edit" and isinstance(old, str) and isinstance(new, str) and old != new:
        for key in _EDITED:
            del input[key]
        return _diff(old, new)
    if tool == "Patch" and (lines := _patch_lines(input.get("files"))):
        del input["files"]
        return lines
    return []


def task_lines(tool: str, input: Mapping[str, object]) -> list[str]:
    try:
        tasks = msgspec.convert(input.get("todos"), list[_Task]) if tool == "TodoWrite" else []
    except msgspec.ValidationError:
        return []
    return [
        f"[{'x' if task.status == 'completed' else ' '}] {' '.join(task.content.split())}"
        + " (in progress)" * (task.status == "in_progress")
        for task in tasks
    ]


def _patch_lines(files: object) -> list[str]:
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
    yield from _diff(file.old or "", file.new or "")


def _diff(old: str, new: str) -> list[str]:
    # If both texts end with a newline, drop the empty line after it. Otherwise the diff must show that the
    # last newline was added or removed.
    end = -1 if all(text.endswith("\n") for text in (old, new) if text) else None
    before, after = (text.split("\n")[:end] if text else [] for text in (old, new))
    # Without the headings: the texts can be excerpts, whose line numbers are not the file's.
    lines = list(difflib.unified_diff(before, after, lineterm=""))[3:]
    return ["@@" if line.startswith("@@") else line for line in lines]
