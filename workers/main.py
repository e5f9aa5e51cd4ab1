"""A worker's whole life: it opens its run, hosts it until it ends, and writes down how it ended."""

import contextlib
import functools
import os
import signal
import socket
import sys
import time
from collections.abc import AsyncIterator
from pathlib import Path

import structlog
import trio
from msgspec.structs import replace

from etabli.protocol.private.pipe import Leaving
from etabli.protocol.private.run_folder import Launch, RunFolder
from etabli.protocol.refusals import Refusal
from etabli.protocol.state import Run, RunState
from etabli.workers.drivers.catalogue import driver_class
from etabli.workers.git.baseline import take_baseline
from etabli.workers.git.worktrees import new_worktree
from etabli.workers.run.descendants import Descendants
from etabli.workers.run.driver import Driver, Host
from etabli.workers.run.guard import Guard
from etabli.workers.run.hosted_run import HostedRun
from etabli.workers.run.live_state import LiveState
from etabli.workers.run.pipes import PipeServer
from etabli.workers.run.publisher import Publisher
from etabli.workers.run.record import RecordFile
from etabli.workers.run.requests import Requests
from etabli.workers.state.window import last_window

_FAREWELL_SECONDS = 0.1


def run_worker(folder: RunFolder, listener: socket.socket) -> None:
    structlog.configure(
        processors=[structlog.processors.LogfmtRenderer(key_order=["event"])],
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
    record = RecordFile(folder)
    launch, driver = record.launch, driver_class(record.run.driver)
    try:
        if launch.rehearsal:
            driver.rehearse(launch.rehearsal, launch)
            # As a new session, since a rehearsal must copy none.
            _open(driver, replace(launch, resume=None, fork=False, before=None), record.run)
            record.leave(Leaving())
            return
        launch, state = _open(driver, launch, record.run)
    except Refusal as refusal:
        record.leave(Leaving(refusal=refusal.problem))
        record.close()
        return
    if launch.predecessor:
        with contextlib.suppress(OSError):
            folder.baseline.hardlink_to(RunFolder(folder.path.with_name(launch.predecessor)).baseline)
    else:
        take_baseline(Path(state.run.cwd), folder.baseline)
    guard, live = Guard(launch.sweep, folder.run), LiveState(state, time.time)
    run = HostedRun(driver(Host(live, Requests(live, launch), launch, folder, guard.arm)))
    trio.run(_live, run, record, listener, guard, Descendants(folder.noted_processes))
    record.close()


def _open(driver: type[Driver], launch: Launch, run: Run) -> tuple[Launch, RunState]:
    run = replace(run, worker_pid=os.getpid())
    if launch.worktree is None:
        return driver.open(launch, run)
    with new_worktree(Path(run.cwd), launch.worktree) as folder:
        return driver.open(launch, replace(run, cwd=str(folder), worktree=launch.worktree))


async def _live(
    run: HostedRun, record: RecordFile, listener: socket.socket, guard: Guard, descendants: Descendants
) -> None:
    with trio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, signal.SIGHUP) as signals:
        async with trio.open_nursery() as nursery:
            save = functools.partial(record.save, run.live.state)
            publisher = Publisher(run, save, record.launch.idle_timeout, nursery)
            pipes = PipeServer(listener, publisher)
            nursery.start_soon(pipes.serve)
            nursery.start_soon(record.keep_synced)
            nursery.start_soon(publisher.collect_if_abandoned)
            nursery.start_soon(_stop_on_signal, signals, run)
            if sys.platform == "darwin":
                nursery.start_soon(descendants.watch, run.live.state)
            ending = await run.until_ended()
            record.leave(Leaving(ending), last_window(run.live.state))
            publisher.post(Leaving(ending))
            if cli_pid := run.live.state.run.cli_pid:
                descendants.note(cli_pid)
            if ending.is_clean and pipes.is_attached:
                guard.disarm()  # The supervisor sweeps.
            elif ending.is_clean:
                guard.spare_detached()
            with trio.move_on_after(_FAREWELL_SECONDS):
                await pipes.flushed()
            nursery.cancel_scope.cancel()


async def _stop_on_signal(signals: AsyncIterator[int], run: HostedRun) -> None:
    async for _ in signals:
        run.stop("stopped")
