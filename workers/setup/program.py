"""Runs one program of a setup. It has no terminal and no input, so it cannot wait for an answer."""

import contextlib
import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil
import trio

from etabli.workers.text.bounded import BoundedOutput

# Between SIGTERM and SIGKILL.
_GRACE_SECONDS = 1
# How long to wait for the end of the output. It never comes if the program left a server running.
_LAST_OUTPUT_SECONDS = 0.2


async def run_program(
    arguments: Sequence[str],
    folder: Path,
    variables: Mapping[str, str],
    output: BoundedOutput,
    nursery: trio.Nursery,
) -> int:
    """Gives the program's exit code. Cancelling ends the program and all that it started.

    Its output is read in `nursery`, since a server that it leaves running can go on printing.
    """
    process = await trio.lowlevel.open_process(
        arguments,
        cwd=folder,
        env={"GIT_TERMINAL_PROMPT": "0", **os.environ, **variables},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
    assert process.stdout
    all_read = trio.Event()
    nursery.start_soon(_copy, process.stdout, output, all_read)
    try:
        code = await process.wait()
    except trio.Cancelled:
        with trio.CancelScope(shield=True):
            await _end(process)
        raise
    with trio.move_on_after(_LAST_OUTPUT_SECONDS):
        await all_read.wait()
    return code


async def _copy(stream: trio.abc.ReceiveStream, output: BoundedOutput, all_read: trio.Event) -> None:
    async with stream:
        async for data in stream:
            output.write(bytes(data))
    all_read.set()


async def _end(process: trio.Process) -> None:
    """Signals both the process group and the descendants.

    Only the group still holds the orphans, and only the list of descendants has those that left the group.
    """
    descendants = []
    with contextlib.suppress(psutil.Error):
        descendants = psutil.Process(process.pid).children(recursive=True)
    for number in (signal.SIGTERM, signal.SIGKILL):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, number)
        for descendant in descendants:
            with contextlib.suppress(psutil.Error):
                descendant.send_signal(number)
        with trio.move_on_after(_GRACE_SECONDS):
            await process.wait()
