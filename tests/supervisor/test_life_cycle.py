import collections
import json
import os
import queue
import signal
import socket
import threading

import psutil
import pytest

from etabli.supervisor.processes.scan import is_running
from tests.support.scripts import ALLOW_BASH, ENDLESS, bash, script, write
from tests.support.tab import RefusedError, texts
from tests.support.waiting import PATIENCE, until

DETACH = bash("nohup sleep 600 > /dev/null 2>&1 &")


def sleepers(service):
    return [process for process in service.processes() if process.command[:1] == ["sleep"]]


def open_files(service):
    return collections.Counter(file.path for file in psutil.Process(service.process.pid).open_files())


def outcome(tab, id):
    try:
        return tab.reply(id)["state"]
    except RefusedError as refusal:
        return refusal.code


def test_the_cap_holds_under_simultaneous_opens_and_across_a_restart(service):
    tabs = [service.tab() for _ in range(4)]
    opens = [(tab, tab.post("open", folder=str(service.project))) for _ in range(4) for tab in tabs]
    assert sorted(outcome(*each) for each in opens) == ["ready"] * 6 + ["too_many_runs"] * 10
    service.signal(signal.SIGKILL)
    service.start()
    assert "limit of 6 live runs" in service.refused("open", service.project)
    service.run("stop", service.json("ls")[0]["run"])
    assert service.run("open", service.project)


def test_stopping_a_frozen_run_frees_its_place_before_it_is_gone(instance):
    tab = instance.start("--max-sessions", 1).tab()
    frozen = tab.call("open", folder=str(instance.project))
    os.kill(frozen["worker_pid"], signal.SIGSTOP)
    stop = tab.post("stop", run=frozen["run"])
    tab.open(instance.project)
    assert [run["stopping"] for run in tab.call("list_runs")] == [True, False]
    assert tab.reply(stop)["ending"]["step"] == "kill"
    assert not is_running(frozen["worker_pid"])


def test_a_clean_stop_keeps_the_partial_answer_and_spares_only_what_was_detached_on_purpose(
    service, tab, run
):
    service.settings(ALLOW_BASH)
    tab.send(run, script(DETACH, bash("sleep 601", run_in_background=True), ENDLESS))
    live = tab.wait(run, lambda state: texts(state) and len(sleepers(service)) == 2)["run"]
    tab.send(run, "never sent")
    ended = tab.call("stop", run=run)
    assert (ended["state"], ended["ending"]["step"]) == ("ended", "close")
    assert not any(map(is_running, (live["worker_pid"], live["cli_pid"])))
    assert [process.command for process in service.processes(run)] == [["sleep", "600"]]
    assert service.registry_files() == []
    assert [prompt["text"] for prompt in tab.state(run)["queue"]] == ["never sent"]
    assert texts(service.json("replay", live["session"]))[0].startswith("<0:")


def test_a_kill_removes_every_process_and_file_of_the_run_and_nothing_else(service, tab, run):
    service.settings(ALLOW_BASH)
    other = tab.open(service.folder("other"))
    tab.turn(other, script(DETACH))
    spared, their_files = until(lambda: sleepers(service)), service.registry_files()
    state = tab.turn(run, script(DETACH, bash('env -i HOME="$HOME" sleep 602', run_in_background=True)))
    until(lambda: len(sleepers(service)) == 3)
    cli = state["run"]["cli_pid"]
    messaging = json.loads((service.claude / "sessions" / f"{cli}.json").read_text())["messagingSocketPath"]
    os.kill(cli, signal.SIGSTOP)
    assert tab.call("stop", run=run)["ending"]["step"] == "kill"
    assert (sleepers(service), service.registry_files()) == (spared, their_files)
    assert not os.path.lexists(messaging)


def test_a_dead_worker_leaves_its_thread_its_cause_and_its_unsent_messages(service, tab, run):
    tab.turn(run, "first")
    tab.send(run, script(write(service.project / "a")))
    tab.request(run)
    tab.send(run, "unsent")
    session = tab.state(run)["run"]["session"]
    until(lambda: len(texts(service.json("replay", session), "prompt")) == 2)
    os.kill(tab.state(run)["run"]["worker_pid"], signal.SIGKILL)
    state = tab.wait(run, lambda state: state["run"]["state"] == "failed")
    assert (state["run"]["ending"]["reason"], state["requests"]) == ("worker_died", [])
    assert (texts(state)[0], [prompt["text"] for prompt in state["queue"]]) == ("echo: first", ["unsent"])
    service.signal(signal.SIGKILL)
    assert service.start().tab().call("show", run=run) == state


def test_with_supervisor_and_worker_both_killed_the_cli_does_not_work_on(service, tab, run):
    tab.send(run, script(ENDLESS))
    worker = tab.wait(run, texts)["run"]["worker_pid"]
    service.signal(signal.SIGKILL)
    os.kill(worker, signal.SIGKILL)
    until(lambda: not service.processes() and not service.registry_files())
    assert service.start().json("show", run)["state"] == "failed"


def test_a_frozen_worker_and_a_frozen_cli_are_reported_until_they_wake(service, tab):
    runs = {"worker": tab.open(service.project), "cli": tab.open(service.project)}
    pids = {name: tab.turn(run, "hello")["run"][f"{name}_pid"] for name, run in runs.items()}
    for pid in pids.values():
        os.kill(pid, signal.SIGSTOP)
    for name, run in runs.items():
        tab.wait(run, lambda state, name=name: state["run"]["trouble"] == f"{name}_hung")
    assert "worker hung" in service.run("ls")
    assert texts(service.json("show", runs["worker"])) == ["echo: hello"]
    for name, run in runs.items():
        os.kill(pids[name], signal.SIGCONT)
        tab.wait(run, lambda state: state["run"]["trouble"] is None)
        assert texts(tab.turn(run, "again"))[-1] == "echo: again"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_sigterm_and_ctrl_c_stop_every_run_and_leave_nothing(service, tab, number):
    runs = [tab.open(service.project) for _ in range(3)]
    for run in runs[:2]:
        tab.send(run, script(ENDLESS))
        tab.wait(run, texts)
    assert service.signal(number) == 0
    assert (service.processes(), service.registry_files()) == ([], [])
    assert [tab.state(run)["run"]["ending"]["reason"] for run in runs] == ["shutdown"] * 3


def test_a_closed_terminal_leaves_the_runs_for_the_next_supervisor(service, run):
    service.signal(signal.SIGHUP)
    assert [each["run"] for each in service.start().json("ls")] == [run]


def test_an_unused_run_is_collected_and_a_watched_one_is_not(instance):
    tab = instance.start("--idle-timeout", 2).tab()
    watched = tab.open(instance.project)
    unwatched = tab.call("open", folder=str(instance.project))["run"]
    assert until(lambda: tab.call("show", run=unwatched)["run"]["ending"])["reason"] == "idle"
    assert [run["run"] for run in tab.call("list_runs")] == [watched]


def test_a_worker_that_nobody_adopts_leaves_by_itself(instance):
    tab = instance.start("--idle-timeout", 1).tab()
    run = tab.open(instance.project)
    tab.turn(run, "hello")
    instance.signal(signal.SIGKILL)
    until(lambda: not instance.processes())
    assert instance.registry_files() == []
    assert instance.start().json("show", run)["ending"]["reason"] == "idle"


def test_a_reload_keeps_the_process_the_port_and_all_that_runs_and_reads_the_settings_again(
    service, tab, run
):
    service.settings(ALLOW_BASH)
    tab.send(run, script(bash("sleep 600", run_in_background=True), write(service.project / "a")))
    tab.request(run)
    tab.send(run, "queued")
    before = tab.state(run)
    (service.state / "config.toml").write_text("max_sessions = 2")
    held = []
    for _ in range(2):
        assert "Live runs kept: 1" in service.run("reload")
        tab = service.tab()
        held.append(open_files(service))
    assert (tab.welcome["pid"], tab.welcome["max_runs"]) == (service.process.pid, 2)
    # A record that is being written is open for a moment; an inherited file would be for good.
    until(lambda: open_files(service) <= held[0], lambda: open_files(service) - held[0])
    after = tab.state(tab.watch(run))
    assert [after[key] for key in ("run", "requests", "queue")] == [
        before[key] for key in ("run", "requests", "queue")
    ]
    assert after["background"][0]["status"] == "running"
    tab.answer(run)
    tab.wait(run, lambda state: "echo: queued" in texts(state))


def test_a_reload_that_would_not_come_back_is_refused(service, tab):
    (service.state / "config.toml").write_text("prot = 1")
    assert "not reloaded" in (refusal := service.refused("reload"))
    assert "did you mean port" in refusal
    assert tab.call("ping") is None


def test_a_record_damaged_while_nobody_supervised_does_not_lose_its_live_run(service, tab, run):
    tab.turn(run, "hello")
    service.signal(signal.SIGKILL)
    (service.state / "runs" / run / "record.json").write_text("{")
    (service.folder("etabli/runs/stray") / "record.json").write_text("")
    assert texts(service.start().json("show", run)) == ["echo: hello"]
    until(lambda: [path.name for path in (service.state / "runs").iterdir()] == [run])


def test_a_state_folder_too_deep_for_a_socket_path_works(instance):
    instance.state = instance.folder("deep/" * 30) / "etabli"
    instance.env["ETABLI_HOME"] = str(instance.state)
    assert (
        instance.start().run("send", instance.run("open", instance.project), "hello", "--wait")
        == "echo: hello"
    )


def test_systemd_hears_of_readiness_the_watchdog_a_reload_and_the_stop(instance):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(instance.home / "notify"))
        heard = queue.SimpleQueue()

        # All along, as systemd does: the socket holds only ten messages.
        def listen():
            said = ""
            while said != "STOPPING=1":
                heard.put(said := manager.recv(4096).decode())

        threading.Thread(target=listen, daemon=True).start()

        def hear(wanted):
            while not (said := heard.get(timeout=PATIENCE)).startswith(wanted):
                pass
            return said

        instance.log.touch()
        journal = f"{instance.log.stat().st_dev}:{instance.log.stat().st_ino}"
        instance.env |= {
            "NOTIFY_SOCKET": manager.getsockname(),
            "WATCHDOG_USEC": "3000000",
            "JOURNAL_STREAM": journal,
        }
        tab = instance.start().tab()
        assert hear("READY=1").endswith(f"STATUS=Listening on {instance.url}/")
        hear("WATCHDOG=1")
        run = tab.open(instance.project)
        tab.turn(run, "hello")
        assert not any("NOTIFY_SOCKET" in process.environment for process in instance.processes(run))
        instance.run("reload")
        assert "MONOTONIC_USEC=" in hear("RELOADING=1")
        hear("READY=1")
        instance.process.terminate()
        hear("STOPPING=1")
    assert instance.log.read_text().startswith("<6>event=listening url=")


def test_a_sigterm_in_the_middle_of_a_reload_still_stops_the_runs(service, tab, run):
    tab.turn(run, "hello")
    tab.post("reload")
    until(lambda: "ETABLI_INHERITED" in psutil.Process(service.process.pid).environ())
    assert service.signal(signal.SIGTERM) == 0
    assert (service.processes(), service.registry_files()) == ([], [])


def test_a_cli_that_is_killed_in_the_middle_of_a_stop_leaves_nothing_either(service, tab, run):
    service.settings(ALLOW_BASH)
    cli = psutil.Process(tab.turn(run, script(bash("sleep 600", run_in_background=True)))["run"]["cli_pid"])
    cli.suspend()
    stop = tab.post("stop", run=run)
    tab.wait(run, lambda state: state["run"]["stopping"])
    cli.kill()
    assert tab.reply(stop)["ending"]["step"] == "kill"
    assert (service.processes(run), service.registry_files()) == ([], [])
