"""Runs the job whose folder it is given, and leaves its output and its report there."""

import contextlib
import os
import signal
import sys
import threading
import time
import traceback
from pathlib import Path

import msgspec

from etabli.protocol.handlers import decode_command
from etabli.protocol.limits import JOB_OUTPUT_BYTES
from etabli.protocol.private.disk import write_private
from etabli.protocol.private.job_folder import JobFolder, Order, Report
from etabli.protocol.refusals import Refusal
from etabli.protocol.text import well_formed
from etabli.workers.git.console import Console
from etabli.workers.jobs.work import carry_out
from etabli.workers.text.bounded import BoundedOutput

_STOP_POLL_SECONDS = 0.05


def _print(data: bytes) -> None:
    with contextlib.suppress(OSError):  # A full disk must not cut a write to the repository.
        os.write(sys.stdout.fileno(), data)


def _obey_stops(folder: JobFolder, console: Console) -> None:
    def stop(*_: object) -> None:
        console.must_stop = True

    def watch() -> None:
        while not folder.stop.exists():
            time.sleep(_STOP_POLL_SECONDS)
        stop()

    signal.signal(signal.SIGTERM, stop)
    threading.Thread(target=watch, daemon=True).start()


def _report(folder: JobFolder, console: Console) -> Report:
    def note_waiting(is_waiting: bool) -> None:
        if is_waiting:
            folder.waiting.touch()
        else:
            folder.waiting.unlink(missing_ok=True)

    order = msgspec.json.decode(folder.order.read_bytes(), type=Order)
    try:
        return Report(done=carry_out(console, order.run, decode_command(order.command), note_waiting))
    except Refusal as refusal:
        return Report(problem=refusal.problem)
    except Exception as error:
        traceback.print_exc()
        return Report(problem=Refusal("internal", repr(error)).problem)


def main(folder: JobFolder) -> None:
    with contextlib.closing(BoundedOutput(JOB_OUTPUT_BYTES, _print)) as output:
        console = Console(output.write)
        _obey_stops(folder, console)
        report = _report(folder, console)
    # A path or a branch need not be UTF-8.
    write_private(folder.report, msgspec.json.encode(well_formed(msgspec.to_builtins(report))))


if __name__ == "__main__":
    main(JobFolder(Path(sys.argv[1])))
