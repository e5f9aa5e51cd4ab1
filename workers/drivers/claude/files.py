"""Where Claude Code keeps its files, and how its JSON files are read.

projects/FOLDER_NAME/SESSION.jsonl                     a session's transcript
projects/FOLDER_NAME/SESSION/subagents/agent-ID.jsonl  a track: the thread of one of its subagents
projects/FOLDER_NAME/SESSION/tool-results/             the results that were too long for the transcript
"""

import contextlib
import importlib.util
import json
import os
import re
import shutil
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from etabli.protocol.private.ids import is_plain_id
from etabli.protocol.refusals import Refusal
from etabli.protocol.text import well_formed
from etabli.workers.drivers.claude.footprint import CONFIG_VARIABLE, config_folder_in, registry_in
from etabli.workers.drivers.stored import StoredFile, regular_file

Entry = os.DirEntry[str]

# In place of a long result, the CLI stores its start and the path of the file that holds all of it.
SAVED_OUTPUT = re.compile(r"<persisted-output>\n[^\n]*? saved to: ([^\n]+)")
_OUTPUTS = "tool-results"
# The CLI cuts a longer name to this length, and adds a hash.
_FOLDER_NAME_CHARS = 200


def config_folder() -> Path:
    return config_folder_in(os.environ)


def projects_folder() -> Path:
    return config_folder() / "projects"


def global_state_file() -> Path:
    return Path(os.environ.get(CONFIG_VARIABLE) or Path.home()) / ".claude.json"


def find_cli(chosen: str | None) -> str | None:
    """Finds the CLI where the SDK would, without the cost of importing the SDK."""
    sdk = importlib.util.find_spec("claude_agent_sdk")
    bundled = Path(sdk.origin).with_name("_bundled") / "claude" if sdk and sdk.origin else None
    return chosen or (str(bundled) if bundled and bundled.is_file() else shutil.which("claude"))


def find_transcript(session: str) -> Path:
    found = config_folder().glob(f"projects/*/{session}.jsonl") if is_plain_id(session) else ()
    # If a project's folder was copied, the session has two files. The latest one counts.
    if latest := max(found, key=_age_order, default=None):
        return latest
    raise Refusal("unknown_session", session)


def _age_order(path: Path) -> tuple[float, str]:
    try:
        return path.stat().st_mtime, str(path)
    except OSError:
        return 0, ""


def parse_json(text: str | bytes) -> Any:
    """Returns None if it is not JSON. Given bytes, it finds their encoding and drops a BOM."""
    try:
        return well_formed(json.loads(text))
    except (ValueError, RecursionError):
        return None


def read_object(path: Path) -> dict[str, Any] | None:
    """A JSON file's top-level object: empty if there is no such file, None if it is unreadable."""
    try:
        value = parse_json(path.read_bytes().strip() or b"{}") if path.is_file() else {}
    except OSError:
        return None
    return value if isinstance(value, dict) else None


def read_registry_entry(pid: int | None) -> dict[str, Any] | None:
    return read_object(registry_in(os.environ) / f"{pid}.json")


def member(value: Any, *keys: str) -> Any:
    """Returns the value under nested keys, or None if the JSON has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def folder_name(cwd: str) -> str:
    """The name under which the CLI keeps a folder's transcripts, without the hash that ends a long one."""
    # JavaScript counts an emoji as two characters.
    dashed = re.sub(r"[^a-zA-Z0-9]", lambda found: "-" if found[0] <= "\uffff" else "--", cwd)
    return dashed[:_FOLDER_NAME_CHARS]


def is_named_after(name: str, cwd: str) -> bool:
    """Whether a folder of `projects` has the name that this cwd gives. Several cwds can give one name."""
    return name[:_FOLDER_NAME_CHARS] in (folder_name(cwd), folder_name(unicodedata.normalize("NFC", cwd)))


def entries(folder: str | Path, unreadable: list[OSError] | None = None) -> list[Entry]:
    try:
        return list(os.scandir(folder))
    except OSError as error:
        if unreadable is not None and not isinstance(error, FileNotFoundError | NotADirectoryError):
            unreadable.append(error)
        return []


def _is_track_file(name: str) -> bool:
    return name.endswith(".jsonl") and name.startswith("agent-")


def tracks_under(session_folder: str | Path) -> Iterator[str]:
    for folder, _, names in os.walk(f"{session_folder}/subagents"):
        yield from (f"{folder}/{name}" for name in names if _is_track_file(name))


def all_files(unreadable: list[OSError], *, with_tracks: bool = True) -> Iterator[StoredFile]:
    for project in entries(projects_folder(), unreadable):
        for entry in entries(project.path, unreadable):
            session, is_track = entry.name.removesuffix(".jsonl"), _is_track_file(entry.name)
            if session != entry.name and is_plain_id(session) and not is_track:
                yield from regular_file(entry.path, session, unreadable)
            elif with_tracks:
                for track in [entry.path] if is_track else tracks_under(entry.path):
                    yield from regular_file(track, None, unreadable)


def saved_output(result: str) -> BinaryIO | None:
    """Opens the file that a result names. Any tool can name one, so it must be in the CLI's own folder."""
    if not (note := SAVED_OUTPUT.match(result)):
        return None
    with contextlib.suppress(OSError, ValueError, RuntimeError, Refusal):
        path = Path(note[1])
        if not path.exists():
            # The session's files have moved since the note was written.
            path = find_transcript(path.parent.parent.name).with_suffix("") / _OUTPUTS / path.name
        path = path.resolve()
        is_ours = path.is_relative_to(projects_folder().resolve())
        if is_ours and path.parent.name == _OUTPUTS and path.is_file():
            return path.open("rb")
    return None
