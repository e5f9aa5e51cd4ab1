"""Restores files from the checkpoints that the CLI takes at each prompt."""

import contextlib
import filecmp
from collections.abc import Awaitable, Callable
from pathlib import Path

import msgspec
import trio

from etabli.protocol.commands import RestoreFiles
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import Restored, RewindPreview
from etabli.protocol.state import Run
from etabli.protocol.text import well_formed
from etabli.workers.drivers.claude.files import find_transcript
from etabli.workers.drivers.claude.sdk.sdk_internals import Json
from etabli.workers.drivers.claude.transcript.checkpoints import checkpoints

Control = Callable[..., Awaitable[Json]]


class _Rewound(msgspec.Struct, rename="camel"):
    can_rewind: bool = False
    files_changed: list[str] | None = None
    error: str | None = None


async def preview(control: Control, run: Run, prompt: str) -> RewindPreview:
    trial = msgspec.convert(await control("rewind_files", user_message_id=prompt, dry_run=True), _Rewound)
    if not trial.can_rewind:
        return RewindPreview(obstacle="no_checkpoint")
    unlisted = await trio.to_thread.run_sync(_unlike_their_copies, run, prompt, abandon_on_cancel=True)
    return RewindPreview(tuple(sorted({*(trial.files_changed or ()), *unlisted})))


async def restore(control: Control, run: Run, command: RestoreFiles) -> Restored:
    now = await preview(control, run, command.prompt)
    if now.obstacle:
        raise Refusal("not_rewound", "Claude Code has no checkpoint for that prompt")
    if set(now.files) != set(command.files):
        raise Refusal("not_rewound", "the files to restore are no longer those that were shown")
    done = msgspec.convert(await control("rewind_files", user_message_id=command.prompt), _Rewound)
    if not done.can_rewind:
        raise Refusal("not_rewound", done.error)
    # The CLI skips links, and files that it cannot write.
    return Restored((await preview(control, run, command.prompt)).files)


def _unlike_their_copies(run: Run, prompt: str) -> list[str]:
    """The files that a trial misses: it compares decoded lines, but a rewind restores modes and bytes too."""
    copies: dict[str, Path | None] = {}
    with contextlib.suppress(Refusal):
        for checkpoint in checkpoints(Path(run.cwd), find_transcript(run.stored_session or "")):
            copies |= checkpoint.copies
            if checkpoint.prompt == prompt:
                return [
                    well_formed(path) for path, copy in copies.items() if copy and _differ(Path(path), copy)
                ]
    return []


def _differ(file: Path, copy: Path) -> bool:
    filecmp.clear_cache()
    try:
        return file.stat().st_mode != copy.stat().st_mode or not filecmp.cmp(file, copy, shallow=False)
    except OSError:
        return False
