"""An agent's tool call, as the item that clients draw.

A call is kept as plain JSON, since its input and output have no schema, and any field of it may be wrong.
Beside the protocol's fields it has its `_first` and `_last` updates, its `_diffs` and its streamed `_output`.
"""

import json
from typing import Any

from msgspec.structs import replace

from etabli.protocol.text import well_formed
from etabli.protocol.thread import Tool, patched_paths
from etabli.workers.drivers.acp.profiles.profile import Profile, Shape
from etabli.workers.drivers.acp.profiles.shapes import has_ended, shape_of, texts_of
from etabli.workers.text.json_fields import Json, dict_in, list_in, string_in, without

_TARGET_KEYS = ("command", "file_path", "url", "pattern", "query", "path", "skill")
_OWN_TARGETS = {
    **dict.fromkeys(("Read", "Write", "Edit", "MultiEdit"), "file_path"),
    **dict.fromkeys(("Grep", "Glob"), "pattern"),
    "WebFetch": "url",
    "WebSearch": "query",
}
_LABEL_KEYS = ("description", "title", "prompt")
# Where an agent streams a command's output, for a client that offers it no terminal.
_OUTPUT_CHUNKS = ("terminal_output", "terminal_output_delta")
# The end of a command's output is kept, where a failure is explained.
_OUTPUT_CHARS = 1_000_000


def merged(call: Json, update: Json) -> Json:
    """The call after an update. A field that the update leaves out, or gives as null, stays."""
    new = call | {key: value for key, value in update.items() if value is not None and key[:1] != "_"}
    new["_first"], new["_last"] = call.get("_first", update), update
    # OpenCode's request gives less of the input than its call did, and a card must show all of it.
    if isinstance(update.get("rawInput"), dict):
        new["rawInput"] = dict_in(call, "rawInput") | update["rawInput"]
    meta = dict_in(update, "_meta")
    new["_meta"] = dict_in(call, "_meta") | meta
    if chunk := "".join(string_in(dict_in(meta, key), "data") for key in _OUTPUT_CHUNKS):
        output = string_in(call, "_output") + chunk
        new["_output"] = output if len(output) <= _OUTPUT_CHARS else "[…]\n" + output[-_OUTPUT_CHARS:]
    # A result replaces a call's content, but its card must go on showing what was changed.
    if diffs := [each for each in list_in(update, "content") if string_in(each, "type") == "diff"]:
        new["_diffs"] = diffs
    return new


def target_key(input: Json, tool: str = "") -> str | None:
    """A tool's own target comes first: some agents' edits also have a `command`, such as "create"."""
    keys = (_OWN_TARGETS[tool], *_TARGET_KEYS) if tool in _OWN_TARGETS else _TARGET_KEYS
    return next((key for key in keys if isinstance(input.get(key), str)), None)


def shaped(call: Json, profile: Profile, cwd: str) -> Shape:
    tool, input = profile.shape(call) or shape_of(call)
    if tool == "Bash" and input.get("cwd") == cwd:
        input = without(input, "cwd")
    return Shape(well_formed(tool), well_formed(input))


def item_of(call: Json, profile: Profile, cwd: str) -> Tool:
    tool, input = shaped(call, profile, cwd)
    item = Tool(well_formed(string_in(call, "toolCallId")), _caption(tool, input, cwd), tool, input)
    if not has_ended(call):
        return item
    result, code = well_formed(_result(call, profile)), profile.exit_code(call)
    if isinstance(code, int) and code:
        return replace(item, result=f"Exit code {code}\n{result}".rstrip(), failed=True)
    return replace(item, result=result, failed=call["status"] == "failed")


def _caption(tool: str, input: Json, cwd: str) -> str:
    if tool == "Patch":
        return ", ".join(path.removeprefix(f"{cwd}/") for path in patched_paths(input))
    label = next((key for key in _LABEL_KEYS if key in input), "")
    return string_in(input, target_key(input, tool) or label)


def _result(call: Json, profile: Profile) -> str:
    if (own := profile.result(call)) is not None:
        return own
    return string_in(call, "_output") or "\n".join(texts_of(call)) or _as_text(call.get("rawOutput"))


def _as_text(output: Any) -> str:
    if isinstance(output, str):
        return output
    text = next(filter(None, (string_in(output, key) for key in ("output", "error", "stdout"))), "")
    return text or (json.dumps(output, ensure_ascii=False, indent=2) if output else "")
