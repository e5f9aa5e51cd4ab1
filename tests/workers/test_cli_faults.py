"""What the real CLI cannot be made to do is done by a script in its place, or in front of it."""

import importlib.util
import shutil
from pathlib import Path

from tests.support.tab import texts

REAL_CLI = Path(importlib.util.find_spec("claude_agent_sdk").origin).with_name("_bundled") / "claude"


def start_with(instance, body):
    cli = instance.home / "cli"
    cli.write_text(f"#!/bin/sh\n{body}\n")
    cli.chmod(0o700)
    return instance.start("--cli-path", cli).tab()


def failure_of(tab, run):
    tab.send(run, "hello")
    state = tab.wait(run, lambda state: state["run"]["state"] == "failed")
    assert [prompt["text"] for prompt in state["queue"]] == ["hello"]
    return state["run"]["ending"]


def test_a_cli_that_fails_to_start_gives_its_own_words_and_harms_no_other_run(instance):
    tab = start_with(
        instance, f'[ -e broken ] && {{ echo "libfoo.so: not found" >&2; exit 3; }}\nexec {REAL_CLI} "$@"'
    )
    healthy = tab.open(instance.folder("healthy"))
    (instance.project / "broken").touch()
    ending = failure_of(tab, tab.open(instance.project))
    assert (ending["reason"], ending["cause"]) == ("cli_not_started", "Claude Code exited with code 3")
    assert ending["output"] == "libfoo.so: not found"
    assert "code 3 (libfoo.so: not found)" in instance.refused(
        "send", tab.open(instance.project), "hi", "--wait"
    )
    assert texts(tab.turn(healthy, "hello")) == ["echo: hello"]


def test_a_missing_cli_is_named(instance):
    tab = instance.start("--cli-path", "/nowhere/claude").tab()
    assert "/nowhere/claude" in failure_of(tab, tab.open(instance.project))["cause"]


def test_a_folder_deleted_before_the_first_message_is_named(service, tab, run):
    shutil.rmtree(service.project)
    assert f"does not exist: {service.project}" in failure_of(tab, run)["cause"]


def test_an_unknown_message_is_told_and_skipped(instance):
    tab = start_with(instance, f"""echo '{{"type": "hologram"}}'\nexec {REAL_CLI} "$@" """)
    state = tab.turn(tab.open(instance.project), "hello")
    assert (texts(state), state["alert"]) == (
        ["echo: hello"],
        {"code": "unknown_message", "subject": "hologram"},
    )


def test_a_cli_that_writes_broken_json_fails_its_run_and_is_not_left_running(instance):
    tab = start_with(
        instance, f"""(until [ -e gate ]; do sleep 0.05; done; echo '{{"ty') &\nexec {REAL_CLI} "$@" """
    )
    run = tab.open(instance.project)
    tab.turn(run, "hello")
    (instance.project / "gate").touch()
    assert "decode JSON" in tab.wait(run, lambda state: state["run"]["ending"])["run"]["ending"]["cause"]
    assert (instance.processes(run), instance.registry_files()) == ([], [])


def test_a_cli_that_outstays_its_closed_input_is_terminated(instance):
    tab = start_with(instance, f'{REAL_CLI} "$@"\nexec sleep 600')
    run = tab.open(instance.project)
    tab.turn(run, "hello")
    assert tab.call("stop", run=run)["ending"]["step"] == "terminate"
    assert instance.processes(run) == []


def test_without_credentials_the_thread_says_so_and_the_run_stays(instance):
    del instance.env["ANTHROPIC_API_KEY"]
    tab = instance.start().tab()
    run = tab.open(instance.project)
    state = tab.turn(run, "hello")
    assert (state["thread"][-1]["code"], state["run"]["state"]) == ("no_credentials", "ready")
    assert "no usable credentials" in instance.refused("send", run, "again", "--wait")


def test_a_key_added_as_the_page_advises_works_after_a_resume(instance):
    key = instance.env.pop("ANTHROPIC_API_KEY")
    tab = instance.start().tab()
    run = tab.open(instance.project)
    session = tab.turn(run, "hello")["run"]["session"]
    instance.settings({"env": {"ANTHROPIC_API_KEY": key}})
    tab.call("stop", run=run)
    assert texts(tab.turn(tab.open(instance.project, resume=session), "again"))[-1].endswith("again")


def test_a_service_started_from_inside_claude_code_passes_none_of_that_on(instance):
    instance.env |= {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "outer", "ETABLI_RUN": "outer"}
    tab = instance.start().tab()
    run = tab.open(instance.project)
    cli = tab.turn(run, "hello")["run"]["cli_pid"]
    (environment,) = (process.environment for process in instance.processes(run) if process.pid == cli)
    assert not {"CLAUDECODE", "CLAUDE_CODE_SESSION_ID"} & environment.keys()
