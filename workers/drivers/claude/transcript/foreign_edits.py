"""Finds the files that someone else has changed too, by replaying the agent's edits on a checkpoint."""

from collections.abc import Iterable
from pathlib import Path

from etabli.workers.drivers.claude.transcript.checkpoints import Checkpoint, Edit, edits_by_file
from etabli.workers.drivers.claude.transcript.reader import open_transcript
from etabli.workers.git.contents import read_content
from etabli.workers.text.json_fields import string_in


def edited_by_others(folder: Path, session: Path, start: Checkpoint, files: Iterable[str]) -> list[str]:
    """In doubt, as for a notebook or a file that is too large, a file counts as edited."""
    # The CLI can date a checkpoint after the turn's first edit.
    with open_transcript(session) as transcript:
        prompts = (row for row in transcript.rows_holding(start.prompt or "") if row.uuid == start.prompt)
        since = next((row.at for row in prompts), start.at)
    edits = edits_by_file(folder, session, since or 0)
    return [
        file
        for file in files
        if file not in start.copies or _text(Path(file)) != _replayed(start.copies[file], edits.get(file, []))
    ]


def _text(file: Path | None) -> str | None:
    """The text without its BOM and its CRs. The CLI keeps those of the file, whatever the agent wrote."""
    content = read_content(file) if file else None
    if content is None:
        return None
    return repr(content) if content.data is None else _plain(content.data.decode(errors="replace"))


def _plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _replayed(copy: Path | None, edits: list[Edit]) -> str | None:
    text = _text(copy)
    for edit in edits:
        if "content" in edit.input:
            text = _plain(string_in(edit.input, "content"))
            continue
        old, new = (_plain(string_in(edit.input, key)) for key in ("old_string", "new_string"))
        # When it deletes a line's text, the CLI deletes its newline too.
        if text and not new and not old.endswith("\n") and f"{old}\n" in text:
            old += "\n"
        text = (text or "").replace(old, new, -1 if edit.input.get("replace_all") else 1)
    return text
