"""Restores files from the checkpoints that the CLI takes at each prompt."""

import contextlib
import filecmp
from collections.abc import Iterator
from pathlib import Path

import msgspec
import trio

from etabli.protocol.commands import RestoreFiles
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.changes import Restored, RewindPreview
from etabli.protocol.run import Run
from etabli.protocol.text import well_formed
from etabli.workers.drivers.claude.files import find_transcript
from etabli.workers.drivers.claude.sdk.cli import Control
from etabli.workers.drivers.claude.transcript.checkpoints import checkpoint_at
from etabli.workers.drivers.claude.transcript.foreign_edits import edited_by_others
from etabli.workers.git.undo import UndoLog


class _Rewound(msgspec.Struct, rename="camel"):
    can_rewind: bool = False
    files_changed: list[str] | None = None
    error: str | None = None


async def preview(control: Control, run: Run, prompt: str) -> RewindPreview:
    trial = msgspec.convert(await control("rewind_files", user_message_id=prompt, dry_run=True), _Rewound)
    if not trial.can_rewind:
        return RewindPreview(obstacle="no_checkpoint")
    listed = trial.files_changed or []
    return await trio.to_thread.run_sync(_completed, run, prompt, listed, abandon_on_cancel=True)


async def restore(control: Control, run: Run, command: RestoreFiles, log: UndoLog) -> Restored:
    now = await preview(control, run, command.prompt)
    if now.obstacle:
        raise Refusal("not_rewound", "Claude Code has no checkpoint for that prompt")
    if set(now.files) != set(command.files) or not set(command.keep) <= set(command.files):
        raise Refusal("not_rewound", "the files to restore are no longer those that were shown")
    if set(command.keep) == set(command.files):
        return Restored(())
    with _writing():
        undo = await trio.to_thread.run_sync(log.begin, "restore", map(Path, now.files))
    try:
        done = msgspec.convert(await control("rewind_files", user_message_id=command.prompt), _Rewound)
    finally:
        # The CLI restores all the files or none, so those to keep are put back.
        with trio.CancelScope(shield=True), _writing():
            await trio.to_thread.run_sync(log.end, undo, [*map(Path, command.keep)])
    if not done.can_rewind:
        raise Refusal("not_rewound", done.error)
    # The CLI skips links, and files that it cannot write.
    left = (await preview(control, run, command.prompt)).files
    return Restored(tuple(file for file in left if file not in command.keep), undo)


@contextlib.contextmanager
def _writing() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal("not_rewound", well_formed(str(error))) from error


def _completed(run: Run, prompt: str, listed: list[str]) -> RewindPreview:
    """Adds the files that the CLI's dry run misses: it compares only text, but restores modes and bytes."""
    with contextlib.suppress(Refusal):
        folder, session = Path(run.cwd), find_transcript(run.stored_session or "")
        if start := checkpoint_at(folder, session, prompt):
            unlike = (path for path, copy in start.copies.items() if copy and _differ(Path(path), copy))
            files = tuple(sorted({*listed, *map(well_formed, unlike)}))
            return RewindPreview(files, edited=tuple(edited_by_others(folder, session, start, files)))
    return RewindPreview(tuple(sorted(listed)), edited=tuple(sorted(listed)))


def _differ(file: Path, copy: Path) -> bool:
    filecmp.clear_cache()
    try:
        return file.stat().st_mode != copy.stat().st_mode or not filecmp.cmp(file, copy, shallow=False)
    except OSError:
        return False
