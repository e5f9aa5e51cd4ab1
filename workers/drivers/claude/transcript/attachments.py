"""What hooks said and what was attached to a prompt. Only the transcript has these rows."""

import re
from collections.abc import Iterator
from typing import Any

from etabli.protocol.thread import SPENDING_CAP, STOPPED_AT_CAP, Notice
from etabli.workers.drivers.claude.transcript.rows import Block, Row, blocks_of
from etabli.workers.text.json_fields import string_in

# The CLI also attaches much that is meant for the model alone, such as lists of tools and the date.
_FILES = ("file", "directory", "already_read_file", "pdf_reference", "nested_memory", "edited_text_file")
_HOOK_FAILURES = ("error", "cancelled", "stopped")
# The CLI's name for a hook that the SDK's host installs. Such a hook is ours, so it is not shown.
_OUR_HOOK = "callback"
# The address that a terminal run's CLI calls before each tool.
_OUR_ADDRESS = re.compile(r"http://127\.0\.0\.1:\d+/etabli")


def read_attachment(id: str, attachment: Block) -> Iterator[Notice]:
    kind = string_in(attachment, "type")
    if kind in _FILES:
        names = (string_in(attachment, key) for key in ("displayPath", "filename", "path"))
        name = next(filter(None, names), "")
        yield Notice(id, name, "attachment", name)
    elif _OUR_ADDRESS.fullmatch(string_in(attachment, "command")):
        return
    elif kind == "hook_stopped_continuation" and attachment.get("message") == STOPPED_AT_CAP:
        yield Notice(id, STOPPED_AT_CAP, "info", SPENDING_CAP)
    # A terminal run's cards answer through a hook, and the call's result already tells how.
    elif kind.startswith("hook_") and kind != "hook_permission_decision":
        failed = any(word in kind for word in _HOOK_FAILURES)
        name = string_in(attachment, "hookName") or string_in(attachment, "hookEvent")
        yield Notice(id, _hook_text(attachment), "hook_failed" if failed else "hook", name)


def read_stop_hooks(id: str, row: Row) -> Iterator[Notice]:
    """Reads the summary of Stop hooks. A hook with output has its own row, so it is not repeated here."""
    if not row.has_output:
        commands = (
            f"$ {command}"
            for hook in blocks_of(row.hook_infos)
            if (command := hook.get("command")) and command != _OUR_HOOK
        )
        if text := "\n".join([*commands, *_lines(row.hook_errors)]):
            yield Notice(id, text, "hook_failed" if row.hook_errors else "hook", "Stop")


def _lines(value: Any) -> list[str]:
    return [each.strip() for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def _hook_text(attachment: Block) -> str:
    if isinstance(blocking := attachment.get("blockingError"), dict):
        return string_in(blocking, "blockingError").strip()
    command = string_in(attachment, "command")
    said = [
        line for key in ("content", "stdout", "stderr", "message") for line in _lines(attachment.get(key))
    ]
    # `content` often repeats `stdout`.
    return "\n".join(filter(None, dict.fromkeys([command and f"$ {command}", *said])))
