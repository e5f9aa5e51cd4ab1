"""Names a session through the SDK, so that the terminal shows the name too."""

import contextlib
import os

from etabli.protocol.commands import Rename
from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.claude.files import find_transcript
from etabli.workers.drivers.claude.light_import import import_sdk
from etabli.workers.drivers.claude.registry import writer_of
from etabli.workers.drivers.claude.transcript.appending import append_rows
from etabli.workers.text.titles import checked_name

__all__ = ["import_sdk", "rename"]


def rename(command: Rename, own_cli: int | None = None) -> str:
    """Returns the title as it was stored. `own_cli` is the pid of the caller's own Claude Code, if any."""
    from claude_agent_sdk import rename_session

    path = find_transcript(command.session)
    if (writer := writer_of(command.session)) not in (None, own_cli):
        raise Refusal("not_renamed", f"another Claude Code (pid {writer}) has it open; use /rename there")
    title = checked_name(command.title)
    try:
        before = path.stat()
        if writer is None and before.st_size:
            # Ends any line that a crash left unfinished. The name would be lost if it were added to one.
            append_rows(path, [])
        rename_session(command.session, title)
    except (OSError, ValueError) as error:
        raise Refusal("not_renamed", getattr(error, "strerror", None) or error) from error
    if writer is None:
        # `claude --continue` picks the file that changed last, and a rename must not make it this one.
        with contextlib.suppress(OSError):
            os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    return title
