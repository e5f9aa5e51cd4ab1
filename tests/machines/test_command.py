"""The `etabli` command with another machine, behind a real sshd."""

import io
import re
import subprocess
import sys

from etabli.ops.output.terminal import distrust_all_text
from tests.support.git import git, repository
from tests.support.scripts import script, write
from tests.support.tab import texts
from tests.support.waiting import PATIENCE


def add(hub, machine, *flags):
    return hub.attempt("machine", "add", "desk", "desk.test", "--ssh-config", machine.ssh_config, *flags)


def test_each_command_finds_its_machine_and_nothing_is_lost_to_a_cut(service, machine):
    far = machine.instance.start("--max-sessions", 9)
    assert add(service, machine, "--program", far.executable).stdout.startswith("desk is connected")
    assert [(each["name"], each["state"]) for each in service.json("machine", "ls")] == [
        ("desk", "connected")
    ]

    # The shell has made `~/only there` a path of the hub's home.
    folder = far.folder("only there")
    run = service.run("run", "--machine", "desk", service.home / folder.name, script(write(folder / "a")))
    tab = far.tab()
    request = tab.request(tab.watch(run))["id"]
    assert service.json("show", run)["machine"] == "desk"
    assert service.json("ls") == []
    assert "add `--machine all`" in service.attempt("ls").stderr
    assert [(each["run"], each["machine"]) for each in service.json("ls", "--machine", "all")] == [
        (run, "desk")
    ]
    assert "goes with open, run" in service.refused("ls", "--machine", "any")
    assert "desk: The folder nowhere" in service.refused("open", "--machine", "desk", "nowhere")
    schedule = service.run("schedule", "add", "0 3 1 1 *", "Later", "--run", run)
    service.run("schedule", "pause", schedule)
    (listed,) = service.json("schedule", "ls", "--machine", "all")
    assert (listed["id"], listed["paused"], listed["machine"]) == (schedule, True, "desk")

    machine.cut()
    machine.row(service, state="unreachable")
    assert "waiting, out of reach for " in service.run("ls", "--all")
    assert re.search("desk is out of reach.*; check", service.refused("interrupt", run))
    assert "The answer waits here" in service.attempt("answer", run, request, "allow").stderr
    assert "allow, came first" in service.refused("answer", run, request, "deny")
    assert "The message waits here" in service.attempt("send", run, "marmalade").stderr
    assert "only text can wait" in service.refused("send", run, "See", "--file", machine.ssh_config)
    searched = service.attempt("search", "marmalade", "--machine", "all", "--json")
    assert (searched.stdout.strip(), searched.stderr.split(".")[0]) == ("[]", "Left out: desk")
    waiting = service.spawn("send", run, "last", "--wait", stdin=subprocess.DEVNULL)
    machine.mend()
    service.run("machine", "reconnect", "desk")
    assert waiting.communicate(timeout=PATIENCE) == (b"echo: last\n", b"")
    assert (folder / "a").read_text() == "written\n"
    state = tab.call("show", run=run)
    assert texts(state, "prompt")[1:] == ["marmalade", "last"]

    far.until_stored(state)
    found = service.json("search", "marmalade", "--machine", "desk", "--project", "~/only there")
    assert {(each["session"], each["machine"]) for each in found} == {(state["run"]["session"], "desk")}
    assert "> marmalade" in service.run("replay", found[0]["session"], "--machine", "desk")
    usage = service.json("usage", "--machine", "all")
    assert [each["name"] for each in usage["projects"]] == [f"desk: {folder}"]
    assert [each["messages"] for each in usage["machines"]] == [0, usage["messages"]]

    repository(service, {"a": "a"})
    git(far, "clone", service.project, far.project)
    roomiest = service.run("open", "--machine", "any", service.project)
    assert tab.call("show", run=roomiest)["run"]["cwd"] == str(far.project)

    service.run("machine", "rm", "desk")
    assert service.refused("show", run) == f"etabli: There is no run {run}."
    assert {each["run"] for each in tab.call("list_runs")} == {run, roomiest}


def test_no_text_of_a_machine_can_drive_the_terminal(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stdout", terminal := Terminal())
    distrust_all_text()
    print("a\x1b]0;title\x07\rb")
    assert not {"\x1b", "\x07", "\r"} & set(terminal.getvalue())


def test_stop_all_keeps_to_the_machine_that_is_named(service, tab, run, machine):
    far = machine.instance.start().tab()
    far.open(machine.instance.project)
    machine.join(service)
    service.run("stop", "--all", "--machine", "desk")
    assert (far.call("list_runs"), [each["run"] for each in tab.call("list_runs")]) == ([], [run])
