"""Renaming sessions, ending processes, Claude Code's registry, and the history worker's life."""

import json
import subprocess
import sys
import time

import psutil
import pytest

from etabli.supervisor.processes.scan import is_running
from tests.support import transcripts
from tests.support.scripts import ALLOW_BASH, bash, script
from tests.support.tab import RefusedError
from tests.support.waiting import until

_SDK_TITLE = "import sys, claude_agent_sdk as sdk; print(sdk.get_session_info(sys.argv[1]).custom_title)"


def title_for_the_terminal(service, session):
    return subprocess.check_output(
        [sys.executable, "-c", _SDK_TITLE, session], env=service.env, text=True
    ).strip()


def test_a_name_outlives_the_run_that_was_live_when_it_was_given(service, tab, run):
    session = tab.turn(run, "/rename Old")["run"]["session"]
    tab.call("rename", session=session, title="  Établi\n<new> ")
    assert tab.turn(run, "more")["run"]["title"] == "Établi <new>"
    tab.call("stop", run=run)
    assert title_for_the_terminal(service, session) == "Établi <new>"


def test_a_cut_transcript_can_be_renamed_and_keeps_all_that_it_had(service, tab):
    path = transcripts.store(service, transcripts.chat(2))
    before = path.read_bytes()[:-30]
    path.write_bytes(before)
    tab.call("rename", session=transcripts.SESSION, title="Mended")
    assert path.read_bytes().startswith(before)
    until(
        lambda: [each["title"] for each in tab.call("list_sessions", cwd="/work")["sessions"]] == ["Mended"]
    )
    for session, title, reason in ((transcripts.SESSION, " ", "is empty"), ("nowhere", "A", "no transcript")):
        with pytest.raises(RefusedError, match=reason):
            tab.call("rename", session=session, title=title)


def test_nothing_of_another_service_is_renamed_removed_listed_or_signalled(service, tab, run, other_service):
    service.settings(ALLOW_BASH)
    other = other_service.tab()
    theirs = other.turn(other.open(service.project), script(bash("sleep 600", run_in_background=True)))["run"]
    ours = tab.turn(run, "hello")["run"]
    with pytest.raises(RefusedError, match="use /rename there"):
        tab.call("rename", session=theirs["session"], title="Mine")
    with pytest.raises(RefusedError, match="is alive"):
        tab.call("remove_ghost", pid=theirs["cli_pid"])
    assert [tree["run"] for tree in tab.call("list_processes")] == [run]
    their_tool = other.call("list_processes")[0]["processes"][-1]
    assert their_tool["role"] == "tool"
    for pid in (their_tool["pid"], ours["cli_pid"], ours["worker_pid"], service.process.pid):
        with pytest.raises(RefusedError, match="no tool of a run"):
            tab.call("end_process", pid=pid, started_at=psutil.Process(pid).create_time())
        assert is_running(pid)
    with pytest.raises(RefusedError, match="is gone"):
        other.call("end_process", pid=their_tool["pid"], started_at=their_tool["started_at"] - 60)


def test_a_leftover_that_ignores_sigterm_is_killed(service, tab, run):
    service.settings(ALLOW_BASH)
    (service.project / "stay.sh").write_text("trap '' TERM; env -i sleep 600; sleep 600")
    tab.turn(run, script(bash("nohup sh stay.sh > /dev/null 2>&1 &")))

    def children_of_the_script():
        shells = [each for each in service.processes(run) if each.command == ["sh", "stay.sh"]]
        return [child.cmdline() for shell in shells for child in shell.children()]

    # With no environment, the child is known only by its descent.
    until(lambda: children_of_the_script() == [["sleep", "600"]])
    tab.call("stop", run=run)
    (tree,) = tab.call("list_processes")
    assert [(each["command"], each["depth"]) for each in tree["processes"]] == [
        ("sh stay.sh", 0),
        ("sleep 600", 1),
    ]
    tab.call("end_process", pid=tree["processes"][0]["pid"], started_at=tree["processes"][0]["started_at"])
    assert not any(is_running(each["pid"]) for each in tree["processes"])


def test_registry_files_of_any_shape_cost_only_themselves(service, tab):
    entries = (
        {"pid": service.process.pid, "procStart": "1", "cwd": 5, "startedAt": "x"},
        {"pid": -1},
        {"pid": 2**70},
        [],
    )
    for number, entry in enumerate(entries):
        (service.folder(".claude/sessions") / f"{number}.json").write_text(json.dumps(entry))
    assert [(each["ghost"], each["cwd"]) for each in tab.call("list_registry")] == [(True, None)]
    tab.call("remove_ghost", pid=service.process.pid)
    assert service.registry_files() == ["1.json", "2.json", "3.json"]


def test_the_history_worker_starts_on_demand_outside_the_cap_and_leaves_when_unused(instance):
    transcripts.store(instance, transcripts.chat(1))
    tab = instance.start("--max-sessions", 1).tab()
    assert len(instance.processes()) == 1
    until(lambda: tab.call("list_projects")["projects"])
    (worker,) = (each for each in instance.processes() if each.pid != instance.process.pid)
    tab.open(instance.project)
    until(lambda: not is_running(worker.pid))


def test_an_entry_from_a_container_counts_as_live_while_it_is_recent(service, tab):
    for pid, days in ((4_000_001, 0), (4_000_002, 2)):
        entry = {
            "pid": pid,
            "pidDomain": "linux:id:pid:[1]",
            "updatedAt": 1000 * (time.time() - days * 86400),
        }
        (service.folder(".claude/sessions") / f"{pid}.json").write_text(json.dumps(entry))
    assert [each["ghost"] for each in tab.call("list_registry")] == [False, True]
