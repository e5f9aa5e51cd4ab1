"""A worker's whole life: it opens its run, hosts it until it ends, and writes down how it ended."""

import contextlib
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
from etabli.protocol.run import Ending, Run
from etabli.workers.drivers.catalogue import driver_class
from etabli.workers.git.baseline import inherit_baseline, take_baseline
from etabli.workers.helpers.review.queries import count_lines
from etabli.workers.run.descendants import Descendants
from etabli.workers.run.driver import Host
from etabli.workers.run.guard import Guard
from etabli.workers.run.hosted_run import HostedRun
from etabli.workers.run.line_counts import LineCounter
from etabli.workers.run.live_state import LiveState
from etabli.workers.run.opening import open_run
from etabli.workers.run.pipes import PipeServer
from etabli.workers.run.publisher import Publisher
from etabli.workers.run.record import RecordFile
from etabli.workers.run.requests import Requests
from etabli.workers.run.stored_run import stored_run
from etabli.workers.run.turn_start import TurnStart
from etabli.workers.state.events import SettingsTold
from etabli.workers.text.titles import as_preview

_FAREWELL_SECONDS = 0.1


def run_worker(folder: RunFolder, listener: socket.socket) -> None:
    structlog.configure(
        processors=[structlog.processors.LogfmtRenderer(key_order=["event"])],
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
    record = RecordFile(folder)
    launch, run = record.launch, _awake(record.opening.run, record.launch)
    driver = driver_class(run.driver)
    try:
        if launch.rehearsal:
            driver.rehearse(launch.rehearsal, launch)
            # It opens a new session, since opening the real one could make a fork of it.
            open_run(driver, replace(launch, resume=None, fork=False, before=None), run)
            record.leave(Leaving())
            return
        launch, state = open_run(driver, launch, run)
    except Refusal as refusal:
        record.leave(Leaving(refusal=refusal.problem))
        record.close()
        return
    _settle_baseline(folder, launch, state.run)
    # If this worker crashed, the last worker's window would be shown in place of the newer transcript.
    with contextlib.suppress(OSError):
        folder.final_window.unlink()
    guard, live = Guard(launch.sweep, folder.run), LiveState(state, time.time)
    prompts = record.restore(live)
    live.apply(SettingsTold(launch.continue_after_limit))
    if launch.opens_asleep:
        record.save(replace(record.opening, run=replace(state.run, state="ready"), seq=record.seq + 1))
        record.leave(Leaving(Ending("idle", time.time())))
    else:
        turn_start = TurnStart(live, folder)
        host = Host(live, Requests(live, launch), launch, folder, guard.arm, turn_start.before_tool)
        hosted = HostedRun(driver(host), prompts)
        trio.run(_live, hosted, turn_start, record, listener, guard, Descendants(folder.noted_processes))
    record.close()


def _awake(run: Run, launch: Launch) -> Run:
    return replace(run.awake(), worker_pid=os.getpid(), title=run.title or as_preview(launch.first_words))


def _settle_baseline(folder: RunFolder, launch: Launch, run: Run) -> None:
    """Gives a new run the snapshot from which its changes are counted: its predecessor's, or a fresh one."""
    if launch.is_waking:
        return
    with contextlib.suppress(Refusal):
        source = launch.predecessor
        if source and inherit_baseline(run, stored_run(source), folder.sibling(source)):
            return
    take_baseline(Path(run.cwd), run.work)


async def _live(
    run: HostedRun,
    turn_start: TurnStart,
    record: RecordFile,
    listener: socket.socket,
    guard: Guard,
    descendants: Descendants,
) -> None:
    with trio.open_signal_receiver(signal.SIGTERM, signal.SIGINT, signal.SIGHUP) as signals:
        async with trio.open_nursery() as nursery:
            publisher = Publisher(run, record, record.launch.idle_timeout, nursery)
            pipes = PipeServer(listener, publisher)
            nursery.start_soon(pipes.serve)
            nursery.start_soon(record.keep_synced)
            nursery.start_soon(publisher.collect_if_abandoned)
            lines = LineCounter(run.live, turn_start, count_lines)
            nursery.start_soon(turn_start.note_toolless_turns)
            nursery.start_soon(lines.follow)
            nursery.start_soon(_stop_on_signal, signals, run)
            if sys.platform == "darwin":
                nursery.start_soon(descendants.watch, run.live.state)
            ending = await run.until_ended()
            if ending.is_clean:
                await lines.finish()
            await publisher.acknowledge_answers()
            record.leave(Leaving(ending), run.live.state)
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
