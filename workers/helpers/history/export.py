"""A stored session as one Markdown document, with all that Replay shows."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from etabli.protocol.call_lines import take_diff, task_lines
from etabli.protocol.refusals import Refusal
from etabli.protocol.text import fenced
from etabli.protocol.thread import (
    Command,
    Decision,
    Image,
    ImageData,
    Item,
    Notice,
    Prompt,
    Text,
    Thinking,
    Tool,
)
from etabli.workers.drivers.stored import Track
from etabli.workers.helpers.sessions import open_log, reader_of
from etabli.workers.run.decision_log import read_decisions
from etabli.workers.text.markup import code, contained, escaped, quoted

_ANSWERS = {
    "allow": "Allowed",
    "always": "Always allowed",
    "deny": "Denied",
    "expired": "Denied: nobody answered",
    "keyboard": "Answered in the terminal",
}
_IMAGE_ADDRESS = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[\w+/=]+", re.ASCII)


def export(path: Path, state: Path | None = None, *, embeds_images: bool = True) -> Iterator[str]:
    """Yields the document block by block. Decisions are included if a state folder is given."""
    with open_log(path) as log:
        title, session, cwd, agent = log.title(), log.session(), log.cwd(), log.speaker()
    yield f"# {escaped(title or session)}\n\n"
    yield f"Session {code(session)}" + (f", in {code(cwd)}" if cwd else "") + "\n\n"
    document = _Document(path, read_decisions(session, state) if state else [], embeds_images)
    yield from (f"{block}\n\n" for block in document.main_thread(agent))


class _Document:
    def __init__(self, session: Path, decisions: Iterable[Decision], embeds_images: bool) -> None:
        self._session = session
        self._reader = reader_of(session)
        self._embeds_images = embeds_images
        self._decisions: dict[str, list[Decision]] = defaultdict(list)
        for decision in decisions:
            self._decisions[decision.item].append(decision)
        self._image_data: dict[str, list[ImageData]] = {}
        # A subagent that inherits its parent's thread holds the call that started it, which makes a loop.
        self._calls_followed: set[str] = set()

    def main_thread(self, agent: str) -> Iterator[str]:
        yield from self._decided("")
        speaker = None
        for item in self._read(Track(self._session)):
            now = "You" if isinstance(item, Prompt | Command) else escaped(agent)
            if now == "You" or (now != speaker and not isinstance(item, Notice)):
                speaker = now
                yield f"## {speaker}"
            yield from self._blocks(item)

    def _read(self, track: Track) -> list[Item]:
        with self._reader.open_log(*track) as log:
            if self._embeds_images:
                self._image_data.update(log.images())
            return log.whole().thread

    def _blocks(self, item: Item) -> Iterator[str]:
        match item:
            case Prompt():
                yield from self._images(item.id, item.images)
                if item.text:
                    yield quoted("  \n".join(escaped(item.text).splitlines()))
            case Command():
                yield fenced(item.text)
            case Text():
                yield contained(item.text)
            case Thinking():
                yield quoted(f"*Reasoning*\n\n{contained(item.text)}")
            case Tool():
                yield from self._tool(item)
            case Notice() if item.images:
                yield from self._images(item.id, item.images)
            case Notice():
                yield _notice(item)
        yield from self._decided(item.id)

    def _tool(self, call: Tool) -> Iterator[str]:
        decisions = self._decisions[call.id]
        is_denied = any(each.answer in ("deny", "expired") for each in decisions)
        yield f"**{escaped(call.tool)}**" + (" (denied)" if is_denied else " (failed)") * call.failed
        rest = dict(call.input)
        if key := self._reader.target_key(rest):
            yield fenced(rest.pop(key), "sh" if key == "command" else "")
        if diff := take_diff(call.tool, rest):
            yield fenced("\n".join(diff), "diff")
        if call.tool == "Write" and isinstance(rest.get("content"), str):
            yield fenced(rest.pop("content"))
        if tasks := task_lines(call.tool, rest):
            del rest["todos"]
            yield "\n".join(f"- {line[:4]}{escaped(line[4:])}" for line in tasks)
        if rest:
            yield fenced(json.dumps(rest, indent=2, ensure_ascii=False), "json")
        yield from self._decided(call.id, call.text)
        if self._reader.starts_subagent(call) and (track := self._track(call.id)):
            yield quoted(track)
        # The result of a list of tasks only repeats it.
        if (call.failed or not tasks) and (result := self._reader.shown_result(call)):
            yield fenced(self._whole(result))
        yield from self._images(call.id, call.images)

    def _track(self, call: str) -> str:
        if call in self._calls_followed:
            return ""
        self._calls_followed.add(call)
        try:
            thread = self._read(self._reader.find_track(self._session, call))
        except Refusal:
            return ""
        # The track's first item is the call's prompt, which was just written out.
        return "\n\n".join(block for item in thread[1:] for block in self._blocks(item))

    def _decided(self, item: str, target: str = "") -> Iterator[str]:
        """Yields the decisions on an item, and forgets them so that none is written twice."""
        for decision in self._decisions.pop(item, ()):
            when = datetime.fromtimestamp(decision.at, UTC).astimezone().strftime("%F %R")
            details = filter(None, (escaped(decision.tool), escaped(decision.device), when))
            yield f"**{_ANSWERS[decision.answer]}** · " + " · ".join(details)
            # A decision's text is left out if the call above has just shown the same target or files.
            if not (target.startswith(decision.text) or (target and decision.tool == "Patch")):
                yield fenced(decision.text)
            if decision.message:
                yield quoted("  \n".join(escaped(decision.message).splitlines()))

    def _images(self, item: str, images: Iterable[Image]) -> Iterator[str]:
        data = (each.base64 for each in self._image_data.get(item, ()))
        for image in images:
            label = f"Image: {escaped(image.media_type)}, {image.bytes:,} bytes"
            address = f"data:{image.media_type};base64,{next(data, '')}"
            yield f"![{label}]({address})" if _IMAGE_ADDRESS.fullmatch(address) else f"*{label}*"

    def _whole(self, result: str) -> str:
        if file := self._reader.saved_output(result):
            with file:
                return file.read().decode(errors="replace")
        return result


def _notice(notice: Notice) -> str:
    match notice.code:
        case "hook" | "hook_failed":
            outcome = " (failed)" if notice.code == "hook_failed" else ""
            return f"*Hook {escaped(notice.subject)}*{outcome}\n\n{fenced(notice.text)}"
        case "attachment":
            return f"*Attached:* {code(notice.subject)}"
        case "compacted":
            return f"---\n\n*{notice.text}*"
        case _:
            return fenced(notice.text)
