"""What each row adds to a thread. An item has the same id whether its row is live or stored."""

import re
from collections.abc import Iterator
from typing import Any, Literal

from etabli.protocol.thread import (
    SPENDING_CAP,
    STOPPED_AT_CAP,
    USAGE_LIMIT,
    Command,
    Image,
    ImageData,
    Item,
    Notice,
    NoticeCode,
    Prompt,
    Text,
    Thinking,
    Tool,
)
from etabli.workers.drivers.claude.files import SAVED_OUTPUT
from etabli.workers.drivers.claude.transcript.attachments import read_attachment, read_stop_hooks
from etabli.workers.drivers.claude.transcript.block_ids import id_in_row
from etabli.workers.drivers.claude.transcript.rows import Block, Row, blocks_of, text_of
from etabli.workers.drivers.stored import ToolResult
from etabli.workers.text.json_fields import string_in

_TARGET_KEYS = ("command", "file_path", "notebook_path", "url", "pattern", "query", "path", "skill")
_LABEL_KEYS = ("description", "subject", "prompt")

_CONTEXT = re.compile(r"\s*<(ide_\w+|system-reminder)>.*?</\1>\s*", re.DOTALL)
# How the terminal marks a long paste for the model.
_PASTED = re.compile(
    r'(?:\A\n+)?<pasted_content (id="\w+")>\n(.*?)\n</pasted_content(?: \1)?>(?:\n+\Z)?', re.DOTALL
)
_OPENING_TAG = re.compile(r"\s*<([a-z-]+)[ >]")
_OUTPUT_TAGS = ("local-command-stdout", "local-command-stderr", "bash-stdout", "bash-stderr")
_INTERRUPTED = re.compile(r"\[Request interrupted by user[^\]]*\]")
_CUT_SHORT = ("[Request interrupted by user", "[Tool call interrupted")
_REJECTED = "The user doesn't want to proceed with this tool use"
# The answer that the CLI makes up to close a turn that a crash left open.
_FILLER = "No response requested."


def target_key(input: dict[str, Any]) -> str | None:
    for key in _TARGET_KEYS:
        if isinstance(input.get(key), str):
            return key
    return None


def thought(id: str, text: str, display: object, *, streaming: bool = False) -> Text | Thinking:
    """Makes the item for a thinking block. In `updates` display, it holds notes to the person instead."""
    return Text(id, text, streaming, note=True) if display == "updates" else Thinking(id, text, streaming)


def read_row(row: Row) -> Iterator[Item | ToolResult]:
    if row.uuid is None:
        return
    match row.type, row.subtype:
        case "assistant", _:
            yield from _assistant(row, row.uuid)
        case "user", _:
            yield from _user(row, row.uuid)
        case "attachment", _ if row.attachment and row.attachment.get("type") == "queued_command":
            id = string_in(row.attachment, "source_uuid") or row.uuid
            yield from _user_message(id, blocks_of(row.attachment.get("prompt")), steered=True)
        case "attachment", _ if row.attachment:
            yield from read_attachment(row.uuid, row.attachment)
        case "system", "stop_hook_summary":
            yield from read_stop_hooks(row.uuid, row)
        case "system", "compact_boundary":
            yield Notice(row.uuid, "Conversation compacted", "compacted")
        case "system", "local_command" if isinstance(row.content, str) and row.content.startswith("/"):
            yield Command(str(row.submit_uuid or row.uuid), row.content)
        case "system", "local_command":
            yield from _user_message(row.uuid, blocks_of(row.content))
        case "system", _ if isinstance(row.content, str) and row.content and not row.is_meta:
            yield _remark(row.uuid, row.content, has_stopped=row.prevent_continuation)


def _user(row: Row, uuid: str) -> Iterator[Item | ToolResult]:
    blocks = row.blocks
    results = [_result(block, row) for block in blocks if block.get("type") == "tool_result"]
    yield from results
    if not (row.is_meta or row.is_compact_summary):
        if len(blocks) > len(results):  # Most of these rows hold only results.
            yield from _user_message(uuid, blocks)
    elif row.wakeup_source:
        yield Notice(uuid, text_of(blocks), "timer")
    elif row.turn_companion and (images := _images(blocks)):
        # Images that were sent with a command are stored with the text that it expands to.
        yield Notice(uuid, "Images", "attachment", images=images)


def _remark(id: str, text: str, *, has_stopped: bool) -> Notice:
    if has_stopped and text.endswith(STOPPED_AT_CAP):
        return Notice(id, STOPPED_AT_CAP, "info", SPENDING_CAP)
    return Notice(id, text, "blocked" if has_stopped else "info")


def _assistant(row: Row, uuid: str) -> Iterator[Item]:
    message = row.message
    if message is None:
        return
    if row.error or row.is_api_error_message:
        code: NoticeCode = "no_credentials" if row.error == "authentication_failed" else "api_error"
        text = "\n".join(string_in(block, "text") for block in row.blocks)
        yield Notice(uuid, text, code, USAGE_LIMIT if row.error == "rate_limit" else "")
        return
    for position, block in enumerate(row.blocks):
        id = id_in_row(row, uuid, position)
        match block.get("type"):
            case "text" if (text := string_in(block, "text")).strip():
                if (message.model, text) != ("<synthetic>", _FILLER):
                    yield Text(id, text)
            case "thinking" if (text := string_in(block, "thinking")).strip():
                yield thought(id, text, row.thinking_display)
            case "tool_use":
                yield _tool(string_in(block, "id") or id, block)


def _tool(id: str, block: Block) -> Tool:
    input = block["input"] if isinstance(block.get("input"), dict) else {}
    key = target_key(input) or next((key for key in _LABEL_KEYS if string_in(input, key)), "")
    return Tool(id, string_in(input, key), string_in(block, "name"), input)


def _result(block: Block, row: Row) -> ToolResult:
    text, images = _output(block.get("content"))
    details = row.result_details
    answers, original = details.answers, details.original_file
    failed = block.get("is_error") is True
    fields = {
        "result": text,
        "result_clipped": SAVED_OUTPUT.match(text) is not None,
        "failed": failed,
        "stopped": _why_stopped(text, row) if failed else None,
        "replaced": original if details.type == "update" and isinstance(original, str) else None,
        "images": images,
        "answers": {key: str(value) for key, value in answers.items()} if isinstance(answers, dict) else None,
    }
    return ToolResult(string_in(block, "tool_use_id"), fields)


def _output(content: Any) -> tuple[str, tuple[Image, ...]]:
    if isinstance(content, str):
        return content, ()
    blocks = blocks_of(content)
    text = "\n".join(
        string_in(part, "text") if part.get("type") == "text" else f"[{part.get('type')}]"
        for part in blocks
        if part.get("type") != "image"
    )
    return text, _images(blocks)


def _why_stopped(result: str, row: Row) -> Literal["denied", "interrupted"] | None:
    """Why a call was stopped, if it was. Older CLIs say so only in the text that they give the model."""
    ended_by_a_stop = str(row.tool_call_ended).startswith("stopped")
    if (
        ended_by_a_stop
        or row.tool_denial_kind in ("interrupted", "cancelled")
        or result.startswith(_CUT_SHORT)
    ):
        return "interrupted"
    return "denied" if row.tool_denial_kind or result.startswith(_REJECTED) else None


def inside(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].rpartition(f"</{tag}>")[0]


def has_words(text: str) -> bool:
    """Whether a prompt has text besides IDE context and reminders. If not, it leaves no stored item."""
    return bool(_without_context(text).strip())


def _without_context(text: str) -> str:
    while context := _CONTEXT.match(text):
        text = text[context.end() :]
    return text


def _without_paste_marks(text: str) -> str:
    # The search for the tag is much faster than the pattern, and few prompts have one.
    return _PASTED.sub(r"\2", text) if "<pasted_content" in text else text


def images_by_item(row: Row) -> Iterator[tuple[str, list[ImageData]]]:
    """Yields the id of each item of the row that shows images, with the data of those images."""
    contents = [(row.uuid or "", row.blocks)]
    contents += [(string_in(block, "tool_use_id"), blocks_of(block.get("content"))) for block in row.blocks]
    if row.attachment:
        item = string_in(row.attachment, "source_uuid") or row.uuid or ""
        contents.append((item, blocks_of(row.attachment.get("prompt"))))
    return ((item, images) for item, blocks in contents if (images := _image_data(blocks)))


def _image_data(blocks: list[Block]) -> list[ImageData]:
    return [
        ImageData(string_in(source, "media_type"), string_in(source, "data"))
        for block in blocks
        if block.get("type") == "image" and isinstance(source := block.get("source"), dict)
    ]


def _images(blocks: list[Block]) -> tuple[Image, ...]:
    return tuple(
        Image(each.media_type, len(each.base64.rstrip("=")) * 3 // 4) for each in _image_data(blocks)
    )


def _user_message(id: str, blocks: list[Block], *, steered: bool = False) -> Iterator[Item]:
    """Reads a row with the user's role. The CLI also stores commands, outputs and notices that way."""
    texts = (_without_context(string_in(block, "text")) for block in blocks if block.get("type") == "text")
    text = "\n".join(filter(None, texts))
    images = _images(blocks)
    opening = _OPENING_TAG.match(text)
    match opening[1] if opening and f"</{opening[1]}>" in text else None:
        case "command-name" | "command-message":
            name = inside("command-name", text).strip().removeprefix("/")
            yield Command(id, f"/{name} {inside('command-args', text)}".strip())
        case "bash-input":
            yield Command(id, "!" + inside("bash-input", text))
        case tag if tag in _OUTPUT_TAGS:
            if output := "\n".join(inside(tag, text) for tag in _OUTPUT_TAGS).strip():
                yield Notice(id, output, "output")
        case "task-notification" if summary := inside("summary", text).strip() or inside("status", text):
            yield Notice(id, summary, "task")
        case "teammate-message":
            yield Notice(id, text.partition(">")[2].rpartition("</teammate-message>")[0].strip(), "info")
        case "local-command-caveat":
            pass
        case _ if _INTERRUPTED.fullmatch(text):
            yield Notice(id, "Interrupted", "interrupted")
        case _ if text.strip() or images:
            yield Prompt(id, _without_paste_marks(text), images, steered)
