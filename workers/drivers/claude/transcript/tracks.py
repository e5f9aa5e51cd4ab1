"""Finds a subagent's thread, its track. Three generations of the CLI each stored it in another place."""

import contextlib
import itertools
from collections.abc import Iterator
from pathlib import Path

from etabli.protocol.private.ids import is_plain_id
from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.claude.files import member, read_object
from etabli.workers.drivers.claude.transcript.reader import Transcript, open_transcript
from etabli.workers.drivers.claude.transcript.rows import Row, text_of
from etabli.workers.drivers.stored import Track
from etabli.workers.text.json_fields import string_in


def find_track(session: Path, call: str) -> Track:
    own_folder = session.with_suffix("") / "subagents"
    for meta in own_folder.rglob("agent-*.meta.json"):
        path = meta.with_name(meta.name.replace(".meta.json", ".jsonl"))
        if member(read_object(meta), "toolUseId") == call and path.is_file():
            return Track(path)
    with open_transcript(session) as transcript:
        agent, prompt = _agent_and_prompt(transcript, call)
        for folder in (own_folder, session.parent):
            if is_plain_id(agent) and (path := folder / f"agent-{agent}.jsonl").is_file():
                return Track(path)
        # Until the call has its result, only its prompt links it to its track.
        for path in own_folder.glob("agent-*.jsonl"):
            with open_transcript(path) as other:
                has_meta = path.with_suffix(".meta.json").exists()
                if not has_meta and _starts_track(next(other.rows(), None), prompt):
                    return Track(path)
        if rows := frozenset(_inline_rows(transcript, call, prompt)):
            return Track(session, rows)
    raise Refusal("unknown_track", call)


def calls_leading_to(track: Path, session: Path) -> tuple[str, ...]:
    """Follows the tracks' metadata up, and lists the calls from the main thread down to this track."""
    calls: list[str] = []
    while True:
        meta = read_object(track.with_suffix(".meta.json")) or {}
        call = string_in(meta, "toolUseId") or _call_that_names(track.stem.removeprefix("agent-"), session)
        if not call or call in calls:
            return ()
        calls.insert(0, call)
        if not is_plain_id(parent := string_in(meta, "parentAgentId")):
            return tuple(calls)
        track = track.with_name(f"agent-{parent}.jsonl")


def _call_that_names(agent: str, session: Path) -> str:
    with contextlib.suppress(Refusal), open_transcript(session) as transcript:
        for row in transcript.rows_holding(f'"{agent}"'):
            if row.result_details.agent_id == agent and row.blocks:
                return string_in(row.blocks[0], "tool_use_id")
    return ""


def _call_in(row: Row, call: str) -> object:
    return next((block.get("input") for block in row.blocks if block.get("id") == call), None)


def _agent_and_prompt(transcript: Transcript, call: str) -> tuple[str, object]:
    """Returns the id of the subagent that the call started, and the prompt that it was given."""
    agent = ""
    for row in transcript.rows_holding(f'"{call}"'):
        agent = agent or str(row.result_details.agent_id or "")
        if input := _call_in(row, call):
            return agent, member(input, "prompt")
    return agent, None


def _starts_track(row: Row | None, prompt: object) -> bool:
    return bool(row and row.is_sidechain and not row.parent_uuid and text_of(row.blocks) == prompt)


def _inline_rows(transcript: Transcript, call: str, prompt: object) -> Iterator[str]:
    if prompt is None:
        return
    found: set[str] = set()
    # Two calls can have one prompt, so the search starts at ours.
    for row in itertools.dropwhile(lambda row: not _call_in(row, call), filter(None, transcript.rows())):
        is_next = row.parent_uuid in found if found else _starts_track(row, prompt)
        if row.uuid and row.is_sidechain and is_next:
            found.add(row.uuid)
            yield row.uuid
