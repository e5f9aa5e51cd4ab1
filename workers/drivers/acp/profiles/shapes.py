"""Finds the shape of a call from what the protocol says of it: its kind, its content and its locations.

A shape keeps every argument that it does not account for, since a card must show all that is approved.
"""

import shlex
from typing import Any

from etabli.workers.drivers.acp.profiles.profile import Shape
from etabli.workers.text.json_fields import Json, dict_in, list_in, string_in, without

# The names that clients draw in a way of their own. An agent's title must not pass for one of them.
_DRAWN_NAMES = frozenset(
    "Agent AskUserQuestion Bash Edit ExitPlanMode Glob Grep MultiEdit NotebookEdit Patch Read Task Terminal "  # noqa: SIM905
    "TodoWrite Trust WebFetch WebSearch Write".split()
)
_PATH_KEYS = ("file_path", "filePath", "filepath", "path", "absolute_path")
# The arguments of an edit that its diff shows.
_EDIT_KEYS = (*_PATH_KEYS, "content", "diff", "old_string", "oldString", "new_string", "newString")
_NAME_CHARS = 60
_CONTEXT_LINES = 3


def has_ended(call: Json) -> bool:
    return call.get("status") in ("completed", "failed")


def texts_of(call: Json) -> list[str]:
    texts = (string_in(dict_in(each, "content"), "text") for each in list_in(call, "content"))
    return [text for text in texts if text]


def paths_of(call: Json) -> list[str]:
    paths = (string_in(each, "path") for each in list_in(call, "locations"))
    return list(dict.fromkeys(filter(None, paths)))


def changed_paths(tool: str, input: Json) -> list[str]:
    """The files that an edit changes if it succeeds. A path that is missing or is no text comes as ""."""
    if tool == "Patch":
        files = list_in(input, "files")
        pairs = ((string_in(file, "path"), string_in(file, "moved_to")) for file in files)
        return [each for path, target in pairs for each in ((path, target) if target else (path,))]
    return [string_in(input, "file_path")] if tool in ("Write", "Edit", "MultiEdit") else []


def changes_of(call: Json) -> list[Json]:
    """The call's diffs, as the `files` of a `Patch`."""
    return [_change(diff, call) for diff in list_in(call, "_diffs")]


def _change(diff: Json, call: Json) -> Json:
    path, old, new = (string_in(diff, key) for key in ("path", "oldText", "newText"))
    kinds = (call.get("kind"), dict_in(diff, "_meta").get("kind"))
    if "delete" in kinds and not new:
        return {"path": path, "old": old, "new": None}
    if not old and ("add" in kinds or not isinstance(diff.get("oldText"), str)):
        return {"path": path, "old": None, "new": new}
    return change_in(path, old, new)


def change_in(path: str, old: str, new: str) -> Json:
    """Some agents give the whole file twice, and the change would be lost where a long input is clipped."""
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    head = _alike(before, after)
    tail = _alike(before[head:][::-1], after[head:][::-1])
    start, end = max(head - _CONTEXT_LINES, 0), -max(tail - _CONTEXT_LINES, 0) or None
    return {"path": path, "old": "".join(before[start:end]), "new": "".join(after[start:end])}


def _alike(these: list[str], those: list[str]) -> int:
    differing = (index for index, (this, that) in enumerate(zip(these, those, strict=False)) if this != that)
    return next(differing, min(len(these), len(those)))


def shape_of(call: Json) -> Shape:
    input, paths = dict_in(call, "rawInput"), paths_of(call)
    named = next(filter(None, (string_in(input, key) for key in _PATH_KEYS)), "")
    match call.get("kind"):
        case "execute" if command := _command(input.get("command")):
            return Shape("Bash", input | {"command": command})
        case "edit" | "delete" | "move" if files := changes_of(call):
            if {*paths} <= {file["path"] for file in files}:
                return edit_of(files, without(input, *_EDIT_KEYS))
        case "read" if len(paths) <= 1 and (path := named or "".join(paths)):
            return Shape("Read", {"file_path": path} | without(input, *_PATH_KEYS))
        case "search" if string_in(input, "pattern"):
            return Shape("Grep", input)
        case "fetch" if string_in(input, "url"):
            return Shape("WebFetch", input)
        case "switch_mode" if string_in(input, "plan"):
            return Shape("ExitPlanMode", input)
    return plain(call)


def edit_of(files: list[Json], rest: Json | None = None) -> Shape:
    """The simplest tool that tells these changes."""
    rest, first = rest or {}, files[0]
    is_one_file = all(file["path"] == first["path"] for file in files)
    if is_one_file and not any(file["new"] is None or "moved_to" in file for file in files):
        path = {"file_path": first["path"]}
        edits = [{"old_string": file["old"], "new_string": file["new"]} for file in files]
        if len(files) == 1:
            if first["old"] is None:
                return Shape("Write", rest | path | {"content": first["new"]})
            return Shape("Edit", rest | path | edits[0])
        if all(file["old"] is not None for file in files):
            return Shape("MultiEdit", rest | path | {"edits": edits})
    return Shape("Patch", rest | {"files": files})


def plain(call: Json, name: str = "") -> Shape:
    """The call's whole input, and all else that the agent has said of it."""
    title, given = string_in(call, "title"), call.get("rawInput")
    is_name = len(title) <= _NAME_CHARS and title.isprintable()
    tool = name or string_in(call, "name") or (title if is_name else "") or "Tool"
    input = given if isinstance(given, dict) else {"input": given} if given else {}
    told = {
        "title": "" if title == tool else title,
        "details": "" if has_ended(call) else "\n".join(texts_of(call)),
        "paths": [path for path in paths_of(call) if path not in input.values()],
        "changes": changes_of(call),
    }
    input = input | {f"{key} " if key in input else key: value for key, value in told.items() if value}
    return Shape(f"{tool} (tool)" if tool in _DRAWN_NAMES else tool, input)


def _command(given: Any) -> str:
    if isinstance(given, list) and all(isinstance(word, str) for word in given):
        return shlex.join(given)
    return given if isinstance(given, str) else ""


def numbered(text: str, first: object = 1) -> str:
    """A file's lines, as the result of a `Read` has them."""
    lines = text.removesuffix("\n").split("\n") if text else []
    start = first if isinstance(first, int) and first > 0 else 1
    return "\n".join(f"{number}\t{line}" for number, line in enumerate(lines, start))
