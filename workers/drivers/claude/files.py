"""Where Claude Code keeps things."""

import importlib.util
import json
import os
import re
import shutil
from pathlib import Path
from typing import Any

from etabli.protocol.refusals import Refusal
from etabli.protocol.text import well_formed

_PLAIN_ID = re.compile(r"\w[\w-]{0,127}", re.ASCII)


def config_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def global_state_file() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"


def find_cli(chosen: str | None) -> str | None:
    """As the SDK does, without the time that importing it takes."""
    sdk = importlib.util.find_spec("claude_agent_sdk")
    bundled = Path(sdk.origin).with_name("_bundled") / "claude" if sdk and sdk.origin else None
    return chosen or (str(bundled) if bundled and bundled.is_file() else shutil.which("claude"))


def is_plain_id(id: str) -> bool:
    """Whether it can go in a file's name without leading anywhere else."""
    return _PLAIN_ID.fullmatch(id) is not None


def find_transcript(session: str) -> Path:
    found = config_folder().glob(f"projects/*/{session}.jsonl") if is_plain_id(session) else ()
    # A project's folder can have been copied.
    if latest := max(found, key=_age_order, default=None):
        return latest
    raise Refusal("unknown_session", session)


def _age_order(path: Path) -> tuple[float, str]:
    try:
        return path.stat().st_mtime, str(path)
    except OSError:
        return 0, ""


def read_object(path: Path) -> dict[str, Any] | None:
    """A JSON file's top-level object: empty if there is no such file, None if it is unreadable."""
    try:
        # Given bytes, json finds the encoding and drops a BOM.
        value = well_formed(json.loads(path.read_bytes().strip() or b"{}")) if path.is_file() else {}
    except (OSError, ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def member(value: Any, *keys: str) -> Any:
    """What lies under nested keys, or None if the file has another shape."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
