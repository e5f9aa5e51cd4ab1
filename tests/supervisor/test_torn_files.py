"""What a power cut can make of a stored file, and how each is written so that it does not."""

import json
import os
import signal
from pathlib import Path

import pytest

from etabli.protocol.private.disk import Slate, write_private
from etabli.supervisor.setup.home import Home
from tests.support.disk import TEARS, tear
from tests.support.scripts import ENDLESS, script, write
from tests.support.tab import texts
from tests.support.waiting import until


@pytest.mark.parametrize("how", TEARS)
def test_a_torn_secret_is_made_again(tmp_path, how):
    home = Home(tmp_path, tmp_path)
    first = home.ensure_secret()
    assert home.ensure_secret() == first
    tear(home.secret_file, how)
    second = home.ensure_secret()
    assert (len(second), second.isascii(), second.isprintable(), second != first) == (43, True, True, True)
    assert home.secret_file.read_text() == second


def test_zeros_do_not_sign_in(service):
    service.signal(signal.SIGKILL)
    tear(service.state / "secret", "zeros")
    assert service.start().tab(secret="\0" * 43).welcome["type"] == "error"
    assert service.json("ls") == []
    assert "the secret is damaged and is made again" in service.log.read_text()


def test_the_command_names_a_secret_torn_under_a_running_service_and_its_remedy_works(service, run):
    tear(service.state / "secret", "zeros")
    assert f"secret is missing or damaged; `kill -HUP {service.process.pid}`" in service.refused("ls")
    service.signal(signal.SIGHUP)
    assert [each["run"] for each in service.start().json("ls")] == [run]


@pytest.mark.parametrize("name", ["devices.json", "push.json", "held.json"])
def test_a_file_that_stops_a_start_comes_with_its_remedy_and_a_reload_is_refused(service, name):
    (service.state / name).write_bytes(bytes(100))
    assert f"{name} cannot be read" in service.refused("reload")
    service.signal(signal.SIGTERM)
    assert "deleting it" in service.refused("serve", "--port", "0", "--no-browser")


@pytest.mark.parametrize(
    "how", [TEARS[0], *(pytest.param(each, marks=pytest.mark.long) for each in TEARS[1:-1]), TEARS[-1]]
)
def test_runs_are_adopted_stopped_and_read_with_every_file_torn(service, tab, run, how):
    prompt = tab.send(run, script(write(service.project / "made"), {"text": "Made"}))
    tab.answer(run)
    tab.finish(run, prompt)
    ended = tab.open(service.project)
    tab.turn(ended, "hello")
    tab.call("stop", run=ended)
    tear(service.state / "address.json", how)
    assert len(service.json("ls")) == 1
    service.signal(signal.SIGKILL)
    runs = service.state / "runs"
    for file in (*service.state.glob("decisions/*"), *runs.glob(f"{run}/*"), runs / ended / "window.json"):
        if file.is_file():
            tear(file, how)
    tear(service.state / "supervisor.lock", how)
    tab = service.start().tab()
    assert texts(tab.call("show", run=ended)) == ["echo: hello"]
    prompt = tab.send(tab.watch(run), script(write(service.project / "other")))
    tab.answer(run, "deny")
    session = tab.finish(run, prompt)["run"]["session"]
    assert tab.call("stop", run=run)["ending"]["step"] == "close"
    assert [each["answer"] for each in tab.call("replay", session=session)["decisions"]] == ["deny"]


def test_no_stored_message_is_offered_back_by_a_record_that_fell_behind(service, tab, run):
    tab.send(run, script(ENDLESS))
    withdrawn, sent = tab.send(run, "withdrawn"), tab.send(run, "sent")
    tab.wait(run, texts)
    folder = service.state / "runs" / run
    old = until(lambda: sent in (record := (folder / "record.json").read_text()) and record)
    tab.call("withdraw", run=run, prompt=withdrawn)
    tab.call("interrupt", run=run)
    state = tab.finish(run, sent)
    until(lambda: "echo: sent" in service.transcript(state["run"]["session"]).read_text())
    service.signal(signal.SIGKILL)
    os.kill(state["run"]["worker_pid"], signal.SIGKILL)
    until(lambda: not service.processes(run))
    (folder / "record.json").write_text(old)
    tear(folder / "record.slate", "zeros")
    tab = service.start().tab()
    state = tab.wait(tab.watch(run), lambda state: state["run"]["ending"])
    assert [prompt["id"] for prompt in state["queue"]] == [withdrawn]


@pytest.mark.parametrize("is_stored", [True, False])
def test_a_terminal_offers_back_its_last_message_only_if_it_was_not_stored(service, tab, is_stored):
    """As if the worker had died between Enter and its next look at the transcript."""
    run = tab.open(service.project, terminal=True, trust=True)
    session = tab.turn(run, "go on")["run"]["session"]
    size = service.transcript(session).stat().st_size
    prompt = tab.send(run, "go on")
    state = tab.finish(run, prompt)
    service.signal(signal.SIGKILL)
    os.kill(state["run"]["worker_pid"], signal.SIGKILL)
    until(lambda: not service.processes(run))
    slate = Slate(service.state / "runs" / run / "record.slate")
    record = json.loads(slate.read())
    record["summary"] |= {"started": {"id": prompt, "text": "go on"}, "seq": 10**6}
    slate.write(json.dumps(record).encode())
    if not is_stored:
        os.truncate(service.transcript(session), size)
    tab = service.start().tab()
    state = tab.wait(tab.watch(run), lambda state: state["run"]["ending"])
    assert [each["id"] for each in state["queue"]] == ([] if is_stored else [prompt])


def test_a_file_is_synced_before_it_replaces_the_old_and_its_folder_after(tmp_path, monkeypatch):
    file, seen, fsync = tmp_path / "file", [], os.fsync
    file.write_bytes(b"old")

    def watched(descriptor):
        seen.append((str(Path(f"/proc/self/fd/{descriptor}").readlink()), file.read_bytes()))
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", watched)
    write_private(file, b"new")
    assert seen == [(f"{file}.draft", b"old"), (str(tmp_path), b"new")]


def test_a_slate_gives_its_last_line_whole_or_nothing(tmp_path):
    slate = Slate(tmp_path / "slate")
    for line in (b"a long first line", b"short", b"x" * 100_000, b"last"):
        slate.write(line)
        assert slate.read() == line
    (tmp_path / "slate").write_bytes((tmp_path / "slate").read_bytes().replace(b"last", b"lost"))
    assert slate.read() is None
