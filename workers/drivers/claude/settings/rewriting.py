"""Replaces one of Claude Code's JSON files in one step, so that no reader meets half of it."""

import json
import shutil
import tempfile
from pathlib import Path

from etabli.protocol.private.disk import write_private


def rewrite(file: Path, content: object, end: str = "") -> None:
    with tempfile.TemporaryDirectory(prefix=f"{file.name}.", dir=file.parent) as scratch:
        draft, text = Path(scratch, file.name), json.dumps(content, indent=2, ensure_ascii=False) + end
        # A lone surrogate is written back as the JSON escape that it was read from.
        write_private(draft, text.encode(errors="backslashreplace"))
        if file.exists():
            shutil.copymode(file, draft)
        draft.replace(file)
