import argparse
import codecs
import os
import pkgutil
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from etabli.ops.arguments.parsing import _parser
from etabli.ops.generate.typescript import typescript
from tests.support.files import executable
from tests.support.images import png
from tests.support.scripts import ENDLESS, bash, script, write
from tests.support.tab import texts
from tests.support.waiting import until


def test_the_main_job_runs_from_the_command_line(service):
    assert service.run("url") == f"{service.url}/#token={service.secret}"
    run = service.run("open", "project/")
    expected = {"run": run, "session": None, "cwd": str(service.project), "state": "ready", "mode": "default"}
    assert service.json("ls")[0].items() >= (expected | {"cli_pid": None}).items()
    file = service.project / "a"
    sender = service.spawn("send", run, script({"text": "On it", **write(file)}, {"text": "Done"}), "--wait")
    (request,) = until(lambda: service.json("show", run)["requests"])
    assert (request["kind"], request["tool"], request["input"]["file_path"]) == (
        "permission",
        "Write",
        str(file),
    )
    assert f"etabli answer {run} {request['id']} allow|always|deny" in service.run("show", run)
    assert "never had a request nope" in service.refused("answer", run, "nope", "allow")
    service.run("answer", run, request["id"], "allow")
    out, err = sender.communicate(timeout=30)
    assert (sender.returncode, out) == (0, b"On it\n\nDone\n")
    assert str(file).encode() in err
    # Answering a settled request is no error and changes nothing, here and once the run has ended.
    service.run("answer", run, request["id"], "deny")
    assert file.read_text() == "written\n"
    service.run("stop", run)
    assert (service.json("ls"), service.processes(run), service.registry_files()) == ([], [], [])
    shown = service.json("show", run)
    assert (shown["state"], [item["kind"] for item in shown["thread"]]) == (
        "ended",
        ["prompt", "text", "tool", "text"],
    )
    assert "has ended" in service.refused("send", run, "more")
    service.run("answer", run, request["id"], "allow")


def test_stdin_reads_the_same_with_a_bom_and_crlf_and_images_go_along(service, tab, run):
    (service.home / "a.png").write_bytes(png(4, 4))
    said = service.run(
        "send", run, "-", "--image", "a.png", "--wait", stdin=codecs.BOM_UTF8 + "é\r\nà\r\n".encode()
    )
    assert said == "echo: é\nà [1 images]"
    assert "missing.png cannot be read" in service.refused("send", run, "x", "--image", "missing.png")
    assert "service.log is refused: it is not a PNG" in service.refused(
        "send", run, "x", "--image", "service.log"
    )
    assert "not UTF-8" in service.refused("send", run, "-", stdin=b"caf\xe9")


def test_wait_prints_its_own_turn_alone_and_outlasts_a_killed_supervisor(service, tab, run):
    tab.send(run, script({"text": "Not mine", **write(service.project / "a")}))
    request = tab.request(run)
    sender = service.spawn("send", run, "mine", "--wait")
    tab.wait(run, lambda state: state["queue"])
    tab.send(run, "later")
    service.signal(signal.SIGKILL)
    service.start().run("answer", run, request["id"], "allow")
    assert (sender.communicate(timeout=30)[0], sender.returncode) == (b"echo: mine\n", 0)


def test_wait_ends_with_an_interrupt_a_withdrawal_or_a_stop(service, tab, run):
    first = service.spawn("send", run, script(ENDLESS), "--wait")
    tab.wait(run, texts)
    second = service.spawn("send", run, "second", "--wait")
    tab.call("withdraw", run=run, prompt=tab.wait(run, lambda state: state["queue"])["queue"][0]["id"])
    assert b"withdrawn" in second.communicate(timeout=30)[1]
    service.run("interrupt", run)
    out, err = first.communicate(timeout=30)
    assert (out.decode().strip(), err) == (texts(tab.state(run))[0].strip(), b"The turn was interrupted.\n")
    third = service.spawn("send", run, script(ENDLESS), "--wait")
    tab.wait(run, lambda state: len(texts(state)) == 2)
    service.run("stop", run)
    assert (b"stopped" in third.communicate(timeout=30)[1], third.returncode) == (True, 1)


def test_what_a_model_writes_cannot_drive_the_terminal_or_hide_in_a_request(service, tab, run):
    tab.send(run, script({"text": "a\x1b[2Jb", **bash("touch a\u202eb\u200b")}))
    tab.request(run)
    shown = service.run("show", run)
    assert "a<U+001B>[2Jb" in shown
    assert "    touch a<U+202E>b<U+200B>" in shown


@pytest.mark.parametrize("command", ["url", "ls", "open .", "show r", "send r hi", "stop r", "reload"])
def test_with_no_service_a_command_says_so(instance, command):
    assert "not running" in instance.refused(*command.split())


def test_bad_input_gets_one_sentence_that_names_the_cause(service):
    for arguments, cause in (
        ("open /no/such", "The folder /no/such does not exist"),
        ("open service.log", "service.log is a file"),
        ("open . --fork", "--resume"),
        ("show nope", "There is no run nope"),
        ("send nope hi --wait", "There is no run nope"),
        ("interrupt nope", "There is no run nope"),
        ("stop nope", "There is no run nope"),
        ("stop", "RUN --all is required"),
        ("answer r q allow --answers [", "--answers must be a JSON object"),
        ("replay nope", "no transcript for the session nope"),
        ("dance", "invalid choice: 'dance'"),
        ("--port 99999", "--port must be a whole number"),
        ("serve --port 0", f"already running at {service.url}/ (pid {service.process.pid})"),
    ):
        assert cause in service.refused(*arguments.split())


def test_a_service_that_cannot_start_says_why(instance):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is already in use" in instance.refused("serve", "--port", port)
    assert "--public-url" in instance.refused("serve", "--host", "0.0.0.0")
    instance.env["ETABLI_HOME"] = os.devnull + "/etabli"
    assert "state folder /dev/null/etabli cannot be used" in instance.refused("serve")


def test_stop_all_works_with_no_supervisor(service, tab):
    for _ in range(2):
        tab.turn(tab.open(service.project), "hello")
    service.signal(signal.SIGKILL)
    assert "not running" in service.refused("url")
    assert service.run("stop", "--all") == ""
    assert (service.processes(), service.registry_files()) == ([], [])


def test_the_browser_is_opened_without_the_secret_on_its_command_line(instance):
    browser = executable(instance.home / "browser", 'echo "$@" > ~/asked.draft; mv ~/asked.draft ~/asked')
    instance.env["BROWSER"] = str(browser)
    instance.process = instance.spawn("--port", 0, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    until((instance.home / "asked").exists)
    redirect = Path((instance.home / "asked").read_text().strip().removeprefix("file://"))
    assert f"url={instance.run('url')}" in redirect.read_text()
    assert redirect.stat().st_mode & 0o077 == 0


def test_the_demo_needs_no_account_and_touches_nothing_of_the_users(instance):
    del instance.env["ANTHROPIC_API_KEY"]
    tab = instance.start(command="demo").tab()
    demo = tab.welcome["demo"]
    staged = [
        "done",
        "done",
        "interrupted",
        "failed",
        "limited",
        "done",
        "done",
        "asked",
        "asked",
        "asked",
        None,
        None,
    ]
    for count in range(1, len(staged) + 1):
        until(
            lambda count=count: (
                [run["outcome"] for run in tab.call("list_runs", which="all")][:count] == staged[:count]
            )
        )
    assert len({run["repository"] for run in tab.call("list_runs", which="all")}) == 3
    assert sorted(len(each["firings"]) for each in tab.call("list_schedules")) == [0, 1]
    run = tab.watch(instance.run("open", demo["folder"]))
    prompt = tab.send(run, demo["prompts"][1])
    for asking in ("Edit", "Write", "Bash"):
        assert tab.request(run)["tool"] == asking
        tab.answer(run)
    assert re.search(r"Ran 1 test.*OK", tab.finish(run, prompt)["thread"][-2]["result"], re.DOTALL)
    assert tab.call("write_settings", max_sessions=9)["max_sessions"] == 9
    assert instance.signal(signal.SIGINT) == 0
    assert not (instance.state / "config.toml").exists()
    assert not Path(demo["folder"]).exists()
    assert (instance.processes(), list(instance.claude.glob("projects/*")), list(instance.requests)) == (
        [],
        [],
        [],
    )


def test_neither_the_supervisor_nor_a_client_command_loads_the_sdk(instance):
    modules = ", ".join(
        f"etabli.ops.commands.{name}" for name in ("serve", "demo", "runs", "send", "control")
    )
    probe = f"import sys, {modules}; print('claude_agent_sdk' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", probe], env=instance.env) == b"False\n"


def test_the_pages_types_have_not_drifted_from_the_protocol():
    assert (Path(__file__).parents[2] / "web/src/protocol.ts").read_text() == typescript(), "run `make types`"


def test_odd_places_and_names_get_a_sentence_too(service, run):
    gone = service.folder("gone")
    assert "does not exist" in service.refused("open", ".", cwd=gone, preexec_fn=gone.rmdir)
    assert "no transcript" in service.refused("replay", "x" * 300)
    assert "deny alone" in service.refused("answer", run, "any", "allow", "--message", "but gently")


def test_every_command_names_a_function_that_exists():
    def handlers(parser):
        yield parser.get_default("handler")
        for action in parser._actions:
            if isinstance(action, argparse._SubParsersAction):
                for each in action.choices.values():
                    yield from handlers(each)

    named = set(filter(None, handlers(_parser())))
    assert len(named) > 60
    assert all(callable(pkgutil.resolve_name(f"etabli.ops.commands.{each}")) for each in named)
