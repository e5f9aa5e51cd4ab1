"""The state folder and the service's log are on a real disk, which fills up."""

import contextlib
import json
import os
import signal
from pathlib import Path

import pytest

from etabli.supervisor.processes.scan import is_running
from etabli.workers.drivers.claude.files import find_cli
from tests.support.files import executable
from tests.support.scripts import ENDLESS, script, write
from tests.support.tab import RefusedError, texts
from tests.support.waiting import until

either_way = pytest.mark.parametrize("inodes", [False, True], ids=["no blocks", "no inodes"])


@pytest.fixture
def disk(instance):
    instance.log.touch()
    return instance.small_disk(instance.state, instance.log)


@pytest.fixture
def service(instance, disk):
    return instance.start()


def fill(service, disk, inodes=False):
    disk.fill(inodes=inodes)
    # A file that ends inside a block could still take a few lines.
    for log in (service.log, *service.state.glob("runs/*/stderr.log")):
        with log.open("ab", buffering=0) as file, contextlib.suppress(OSError):
            file.write(b"\n" * (-file.tell() % 4096))


@either_way
def test_a_run_takes_turns_and_stops_and_history_is_read(service, disk, tab, run, inodes):
    fill(service, disk, inodes)
    prompt = tab.send(run, script(write(service.project / "made"), {"text": "Made"}))
    tab.answer(run)
    state = tab.finish(run, prompt)
    assert (texts(state), [each["answer"] for each in state["decisions"]]) == (["Made"], ["allow"])
    assert texts(tab.turn(run, "again"))[-1] == "echo: again"
    with pytest.raises(RefusedError, match=r"state folder cannot be written to.*No space left"):
        tab.open(service.project)
    assert tab.call("stop", run=run)["ending"]["step"] == "close"
    assert texts(tab.call("show", run=run)) == ["Made", "echo: again"]
    assert "echo: again" in tab.read_all("export", session=state["run"]["session"])
    assert [path.name for path in (service.state / "runs").iterdir()] == [run]
    assert list(service.state.glob("runs/*/*.draft")) == []


def test_a_cli_that_writes_to_its_error_output_goes_on(instance, disk):
    wrapper = executable(instance.home / "talkative", f'exec {find_cli(None)} --debug-to-stderr "$@"')
    tab = instance.start("--cli-path", wrapper).tab()
    run = tab.open(instance.project)
    tab.turn(run, "hello")
    assert "[DEBUG]" in (instance.state / "runs" / run / "stderr.log").read_text()
    fill(instance, disk)
    assert [texts(tab.turn(run, text))[-1] for text in ("one", "two")] == ["echo: one", "echo: two"]


@either_way
def test_a_killed_supervisor_comes_back_adopts_and_reloads(service, disk, tab, run, inodes):
    tab.turn(run, "hello")
    port = service.port
    service.signal(signal.SIGKILL)
    fill(service, disk, inodes)
    assert service.start().port == port
    assert "Live runs kept: 1." in service.run("reload")
    assert service.run("send", run, "again", "--wait") == "echo: again"


def test_the_command_finds_a_supervisor_that_could_not_write_its_address(service, disk, tab, run):
    service.signal(signal.SIGKILL)
    (service.state / "address.json").unlink()
    fill(service, disk, inodes=True)
    service.env["BROWSER"] = str(executable(service.home / "browser", 'echo "$@" > "$HOME/asked"'))
    with service.log.open("ab") as log:
        service.process = service.spawn("serve", "--port", "0", stdout=log, stderr=log)
    asked = service.home / "asked"
    until(lambda: asked.exists() and asked.read_text())
    assert service.run("url") == f"{asked.read_text().strip()}#token={service.secret}"
    assert "Live runs kept: 1." in service.run("reload")
    assert service.run("send", run, "hello", "--wait") == "echo: hello"
    assert not (service.state / "address.json").exists()


def test_what_is_offered_back_is_right_when_supervisor_and_worker_die(service, disk, tab, run):
    tab.send(run, script(ENDLESS))
    sent = tab.send(run, "sent once the disk is full")
    tab.wait(run, texts)
    fill(service, disk)
    tab.call("interrupt", run=run)
    session = tab.finish(run, sent)["run"]["session"]
    last = tab.send(run, script(ENDLESS, {"text": "last"}))
    unsent = tab.send(run, "never sent")
    until(lambda: last in service.transcript(session).read_text())
    service.signal(signal.SIGKILL)
    os.kill(tab.state(run)["run"]["worker_pid"], signal.SIGKILL)
    until(lambda: not service.processes(run))
    tab = service.start().tab()
    state = tab.wait(tab.watch(run), lambda state: state["run"]["ending"])
    assert [prompt["id"] for prompt in state["queue"]] == [unsent]


def test_the_record_catches_up_once_there_is_room(service, disk, tab, run):
    fill(service, disk)
    session = tab.turn(run, "hello")["run"]["session"]
    disk.free()
    record = service.state / "runs" / run / "record.json"
    until(lambda: json.loads(record.read_text())["summary"]["run"]["session"] == session)


def test_an_opening_is_refused_or_whole_however_little_room_is_left(service, disk, tab):
    spare = service.state / "spare"
    spare.write_bytes(bytes(20 * 4096))
    fill(service, disk)
    run, refusals = None, []
    while run is None:
        os.truncate(spare, spare.stat().st_size - 4096)
        try:
            run = tab.open(service.project)
        except RefusedError as refusal:
            refusals.append(refusal.code)
    assert set(refusals) == {"state_unwritable"}
    worker = tab.turn(run, "hello")["run"]["worker_pid"]
    assert tab.call("stop", run=run)["ending"]["step"] == "close"
    assert not is_running(worker)


def test_a_command_whose_output_has_no_room_says_so(service):
    with Path("/dev/full").open("wb") as full:
        command = service.spawn("url", stdout=full)
    assert command.communicate()[1] == b"etabli: The disk is full; free some space, and try again.\n"
    assert command.returncode == 1
