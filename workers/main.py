"""A worker from its first moment to its last."""

import contextlib
import functools
import logging
import signal
import socket
import sys
import time
from collections.abc import AsyncIterator
from pathlib import Path

import structlog
import trio

from etabli.protocol.private.pipe import Leaving
from etabli.protocol.private.run_folder import RunFolder
from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.claude.live.opening import open_state
from etabli.workers.drivers.claude.live.rehearsal import rehearse
from etabli.workers.drivers.claude.live.translator import Translator
from etabli.workers.drivers.claude.sdk.driver import AgentRun
from etabli.workers.git.baseline import take_baseline
from etabli.workers.run.descendants import Family
from etabli.workers.run.guard import Guard
from etabli.workers.run.live import LiveRun
from etabli.workers.run.pipes import Link
from etabli.workers.run.publisher import Publisher
from etabli.workers.run.record import RecordFile
from etabli.workers.state.window import last_window

_FAREWELL_SECONDS = 0.1


def run_worker(folder: RunFolder, listener: socket.socket) -> None:
    structlog.configure(
        processors=[structlog.processors.LogfmtRenderer(key_order=["event"])],
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
    # The SDK's complaints would bury the CLI's own, which people are shown when a run fails.
    logging.getLogger("claude_agent_sdk").setLevel(logging.CRITICAL)
    record = RecordFile(folder)
    try:
        if record.launch.rehearsal:
            rehearse(record.launch.rehearsal, record.launch, record.run)
            record.leave(Leaving())
            return
        launch, state = open_state(record.launch, record.run)
    except Refusal as refusal:
        record.leave(Leaving(refusal=refusal.problem))
        record.close()
        return
    if launch.predecessor:
        with contextlib.suppress(OSError):
            folder.baseline.hardlink_to(RunFolder(folder.path.with_name(launch.predecessor)).baseline)
    else:
        take_baseline(Path(state.run.cwd), folder.baseline)
    guard = Guard(launch.sweep, folder.run)
    run: LiveRun[Translator]
    if state.run.terminal:
        # Its emulator is of no use to the other kind, and would weigh on each.
        from etabli.workers.drivers.claude.terminal.driver import TerminalRun

        run = TerminalRun(state, launch, folder.terminal, before_cli=guard.arm, clock=time.time)
    else:
        run = AgentRun(state, launch, before_cli=guard.arm, clock=time.time)
    trio.run(_live, run, record, listener, guard, Family(folder.family))
    record.close()


async def _live(
    run: LiveRun[Translator], record: RecordFile, listener: socket.socket, guard: Guard, family: Family
) -> None:
    with trio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, signal.SIGHUP) as signals:
        async with trio.open_nursery() as nursery:
            save = functools.partial(record.save, run.live.state)
            publisher = Publisher(run, save, record.launch.idle_timeout, nursery)
            link = Link(listener, publisher)
            nursery.start_soon(link.serve)
            nursery.start_soon(record.keep_synced)
            nursery.start_soon(publisher.collect_if_abandoned)
            nursery.start_soon(_stop_on_signal, signals, run)
            if sys.platform == "darwin":
                nursery.start_soon(family.watch, run.live.state)
            ending = await run.until_ended()
            record.leave(Leaving(ending), last_window(run.live.state))
            publisher.post(Leaving(ending))
            if cli_pid := run.live.state.run.cli_pid:
                family.note(cli_pid)
            if ending.is_clean and link.is_attached:
                guard.disarm()  # The supervisor sweeps.
            elif ending.is_clean:
                guard.spare_detached()
            with trio.move_on_after(_FAREWELL_SECONDS):
                await link.flushed()
            nursery.cancel_scope.cancel()


async def _stop_on_signal(signals: AsyncIterator[int], run: LiveRun[Translator]) -> None:
    async for _ in signals:
        run.stop("stopped")
