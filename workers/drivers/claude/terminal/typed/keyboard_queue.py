"""Messages that the keyboard entered during a turn. The CLI queues them, and forgets them when it exits."""

import contextlib
import json
from pathlib import Path

from etabli.protocol.thread import Command, Prompt
from etabli.workers.drivers.claude.transcript.items import read_row
from etabli.workers.drivers.claude.transcript.reader import open_transcript
from etabli.workers.drivers.claude.transcript.rows import Message, Row


def left_in_queue(path: Path, since: float, until: float) -> list[str]:
    """Replays the transcript's log of that queue. What left it after `until` counts as still there."""
    queue: list[str] = []
    for operation, content in _operations(path, since, until):
        if operation == "enqueue":
            queue.append(content)
        elif content in queue:
            queue.remove(content)
        elif queue and not content:
            # A person's messages go before the CLI's own.
            queue.remove(next(filter(_as_typed, queue), queue[0]))
    return [text for content in queue if (text := _as_typed(content))]


def _operations(path: Path, since: float, until: float) -> list[tuple[str, str]]:
    found = []
    with open_transcript(path) as transcript:
        for line in transcript.lines_holding('"type":"queue-operation"'):
            with contextlib.suppress(ValueError, LookupError, TypeError):
                row = json.loads(line)
                at = Row(timestamp=row["timestamp"]).at or 0
                if at < since:
                    break
                if at <= until or row["operation"] == "enqueue":
                    found.append((str(row["operation"]), str(row.get("content") or "")))
    return found[::-1]


def _as_typed(content: str) -> str:
    items = read_row(Row(type="user", uuid="queued", message=Message(content=content)))
    return next((item.text for item in items if isinstance(item, Prompt | Command)), "")
