"""Every fault, and one trial of it."""

import contextlib
import itertools
import os
import shutil
import signal
import socket
import struct
import time
from pathlib import Path
from typing import NamedTuple

import pytest

from etabli.protocol.private.framing import frame
from etabli.protocol.private.pipe import Call
from tests.crash.victim import MOMENTS, Victim
from tests.support.disk import TEARS, tear
from tests.support.tab import RefusedError
from tests.support.waiting import until


class Fault(NamedTuple):
    target: str
    blow: str
    moment: str

    def __str__(self):
        return "-".join(filter(None, self))


def _pause(victim):
    time.sleep(victim.random.uniform(0, 0.5))


def _strike_run(victim, target, blow):
    process = getattr(victim, target)
    victim.signal(process, signal.Signals[f"SIG{blow}"])
    if blow != "STOP":
        victim.check_ends_by_itself("ended" if (target, blow) == ("worker", "TERM") else "failed")
    elif victim.random.random() < 0.5:
        _pause(victim)
        victim.signal(process, signal.SIGCONT)
        victim.check_survived()
    # Otherwise it stays frozen, and the stop that ends every trial has to kill it.


def _strike_supervisor(victim, blow, with_worker):
    workshop, instance = victim.workshop, victim.workshop.instance
    number = signal.Signals[f"SIG{blow}"]
    instance.process.send_signal(number)
    if with_worker:
        victim.signal(victim.worker, number)
    if blow == "STOP":
        _pause(victim)
        if victim.random.random() < 0.5:
            victim.signal(victim.worker, signal.SIGCONT)
            instance.process.send_signal(signal.SIGCONT)
            return victim.check_survived()
        instance.process.kill()  # As a watchdog does.
    status = instance.process.wait(30)
    if blow == "TERM":
        assert (status, instance.processes(), instance.registry_files()) == (0, [], [])
    elif (blow, with_worker) == ("KILL", True):
        until(lambda: not instance.processes(victim.run), "the guard's sweep, with no supervisor")
    _pause(victim)
    workshop.start()
    if blow == "TERM":
        workshop.refill_after_shutdown()
        return victim.check_ends_by_itself("ended")
    if not with_worker:
        return victim.check_survived()
    return victim.check_ends_by_itself("failed") if blow == "KILL" else None


def _torn_to_worker(victim):
    """A supervisor that attaches, and dies in the middle of a frame or writes nonsense."""
    call = frame(Call(1, b'{"type":"send","run":"r","text":"torn"}'))
    torn = victim.random.choice([call[: victim.random.randrange(1, len(call))], b"\xff" * 8, b"\0\0\0\1\xc1"])
    snapshots = victim.tab.snapshots
    (their_reading, writing), (reading, their_writing) = os.pipe(), os.pipe()
    os.write(writing, torn)
    os.close(writing)
    with socket.socket(socket.AF_UNIX) as visitor:
        visitor.connect(str(victim.workshop.instance.state / "runs" / victim.run / "socket"))
        socket.send_fds(visitor, [b"\n"], [their_reading, their_writing])
    until(lambda: victim.tab.snapshots > snapshots, "the supervisor's attaching again")
    for descriptor in (their_reading, reading, their_writing):
        os.close(descriptor)
    victim.check_survived()


def _torn_to_supervisor(victim):
    """Bytes that are no frame, in the pipe on which the worker speaks."""
    supervisors = set()
    for link in Path(f"/proc/{victim.workshop.instance.process.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            supervisors.add(str(link.readlink()))
    snapshots = victim.tab.snapshots
    for link in Path(f"/proc/{victim.worker.pid}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            pipe = str(link.readlink())
            if pipe.startswith("pipe:") and pipe in supervisors and link.lstat().st_mode & 0o200:
                link.write_bytes(victim.random.choice([b"\xff" * 8, b"\0\0\0\1\xc1", b"\0\x10\0\0torn"]))
                break
    until(lambda: victim.tab.snapshots > snapshots, "the supervisor's noticing")
    victim.wait(lambda state: not state["run"]["trouble"])
    victim.check_survived()


def _stalled_tab(victim):
    stalled = victim.workshop.instance.tab(receive_buffer=4096)
    stalled.watch(victim.run)
    stalled.reading.clear()
    victim.wait(lambda state: state["turn"])
    prompt = victim.tab.send(victim.run, "to be edited")
    for number in range(16):
        victim.tab.call("edit", run=victim.run, prompt=prompt, text=f"{number} " + "x" * 900_000)
    victim.tab.call("withdraw", run=victim.run, prompt=prompt)
    victim.check_survived()
    stalled.reading.set()
    victim.workshop.tabs.append(stalled)
    victim.workshop.check_tabs_agree(victim.run)
    victim.workshop.tabs.pop().close()


def _dead_connection(victim):
    """One tab goes silent for good, and the others are reset with a message unacknowledged."""
    silent = victim.workshop.instance.tab()
    silent.watch(victim.run)
    silent.reading.clear()
    prompt, text = list(victim.sent.items())[-1]
    for tab in victim.workshop.tabs:
        tab.post("send", run=victim.run, prompt=prompt, text=text)
        tab.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    victim.workshop.reconnect()
    victim.check_survived()


def _deleted_folder(victim):
    shutil.rmtree(victim.folder)
    _pause(victim)
    victim.tab.call("stop", run=victim.run)
    with pytest.raises(RefusedError, match=f"{victim.folder} does not exist"):
        victim.tab.open(victim.folder)
    victim.folder.mkdir()


def _unwritable_state(victim):
    state = victim.workshop.instance.state
    folders = [state, state / "runs", *state.glob("runs/*")]
    for folder in folders:
        folder.chmod(0o500)
    try:
        victim.check_survived()
        assert victim.tab.call("stop", run=victim.run)["ending"]["step"] == "close"
        with pytest.raises(RefusedError, match="state folder cannot be written"):
            victim.tab.open(victim.folder)
    finally:
        for folder in folders:
            folder.chmod(0o700)
    # What could not be removed then is removed by the next supervisor.
    victim.workshop.instance.run("reload")
    victim.workshop.reconnect()


def _full_disk(victim):
    """Nobody dies, or the supervisor does, or the worker too. The disk is still full at the stop."""
    workshop, chance = victim.workshop, victim.random
    with workshop.disk.full(inodes=chance.random() < 0.5):
        if "move" in victim.state["run"]["capabilities"]:
            with pytest.raises(RefusedError, match="state folder cannot be written"):
                victim.tab.call("move", run=victim.run)
        dying = chance.choice(["nobody", "supervisor", "both"])
        if dying == "nobody":
            victim.check_survived()
        else:
            _strike_supervisor(victim, "KILL", with_worker=dying == "both")
        workshop.instance.run("stop", victim.run)


def _torn_files(victim):
    """While no supervisor runs, some of the files are left as a power cut could leave them."""
    workshop, state, chance = victim.workshop, victim.workshop.instance.state, victim.random
    workshop.instance.signal(signal.SIGKILL)
    files = [state / name for name in ("secret", "address.json", "supervisor.lock")]
    files += sorted([*state.glob("runs/*/*"), *state.glob("decisions/*"), *state.glob("history-*")])
    for file in files:
        if chance.random() < 0.5 and file.is_file():
            with contextlib.suppress(FileNotFoundError):  # A draft, or the index's journal.
                tear(file, chance.choice(TEARS))
    workshop.start()
    victim.check_survived()


_OTHERS = {
    "torn_to_worker": _torn_to_worker,
    "torn_to_supervisor": _torn_to_supervisor,
    "stalled_tab": _stalled_tab,
    "dead_connection": _dead_connection,
    "deleted_folder": _deleted_folder,
    "unwritable_state": _unwritable_state,
    "full_disk": _full_disk,
    "torn_files": _torn_files,
}

TARGETS = ("supervisor", "worker", "cli", "both")
BLOWS = ("KILL", "TERM", "STOP")
SIGNALS = [Fault(*each) for each in itertools.product(TARGETS, BLOWS, MOMENTS)]
OTHERS = [Fault(name, "", moment) for name in _OTHERS for moment in MOMENTS if moment != "stopping"]


def trial(workshop, fault, random):
    victim = Victim(workshop, fault.moment, random)
    victim.reach_moment()
    if fault.target in _OTHERS:
        _OTHERS[fault.target](victim)
    elif fault.target in ("worker", "cli"):
        _strike_run(victim, fault.target, fault.blow)
    else:
        _strike_supervisor(victim, fault.blow, with_worker=fault.target == "both")
    victim.stop()
    workshop.check_nothing_leaked()
    victim.check_resumes()
    victim.check_nothing_unapproved_doubled_or_lost()
    workshop.check_bystanders()
