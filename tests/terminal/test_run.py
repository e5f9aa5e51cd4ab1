"""A terminal run's life, on the real CLI."""

import json
import signal
import urllib.error
import urllib.request

import pytest

from tests.support.images import png
from tests.support.scripts import ENDLESS, agent, bash, gate, hook, script, tool, write
from tests.support.tab import RefusedError, texts, tools
from tests.support.terminal import BOTH_WAYS, NO_HOOKS, Screen, open_terminal
from tests.support.waiting import until


def test_the_commands_drive_it_and_a_stop_leaves_nothing(service, tab):
    run = tab.watch(service.run("open", service.project, "--terminal", "--trust"))
    assert service.run("send", run, "hello", "--wait") == "echo: hello"
    text = "a line\n\n  1. café \x1b[201~\r" + "x" * 900 + " C:\\"
    state = tab.turn(run, text, images=[tab.upload(png(8, 8))])
    assert texts(state, "prompt")[-1].rstrip() == "[Image #1] " + text.replace("\x1b", "<U+001B>").replace(
        "\r", "\n"
    )
    assert len(state["thread"][-2]["images"]) == 1
    long = "\n".join(f"line {n}" for n in range(150))
    assert texts(tab.turn(run, long), "prompt")[-1] == long
    tab.send(run, script(write(service.project / "a"), ENDLESS))
    service.run("answer", run, tab.request(run)["id"], "allow")
    until((service.project / "a").exists)
    queued = tab.send(run, "next")
    service.run("interrupt", run)
    assert texts(tab.finish(run, queued), "prompt")[-1] == "next"
    shown = service.json("show", run)
    assert (shown["terminal"], shown["thread"]) == (True, service.json("replay", shown["session"])["thread"])
    service.run("stop", run)
    assert (service.processes(run), service.registry_files()) == ([], [])
    assert not list(service.state.glob("runs/*/terminal"))


@BOTH_WAYS
def test_a_card_goes_when_the_keyboard_answers_and_cannot_reach_the_next_dialog(service, tab, settings):
    service.settings(settings)
    run, screen = open_terminal(service, tab)
    prompt = tab.send(run, script(bash(f"touch began; {gate('go')}"), write(service.project / "a")))
    first = tab.request(run)
    screen.shows("esc to cancel")
    screen.press_until("1", (service.project / "began").exists)
    tab.wait(run, lambda state: not state["requests"])
    (service.project / "go").touch()
    assert tab.request(run)["tool"] == "Write"
    assert tab.call("answer", run=run, request=first["id"], decision="allow") == {"accepted": False}
    screen.shows("Create file")
    screen.press_until("3", lambda: not tab.state(run)["requests"])
    assert tab.finish(run, prompt)["last_turn"]["result"] == "interrupted"
    assert not (service.project / "a").exists()


def test_of_two_cards_the_keyboard_withdraws_the_one_that_it_answered(service, tab):
    run, screen = open_terminal(service, tab)
    files = [service.home / name for name in ("oak", "ash")]
    for file in files:
        file.write_text(file.name)
    prompt = tab.send(run, script({"tools": [tool("Read", file_path=str(file)) for file in files]}))
    tab.wait(run, lambda state: len(state["requests"]) == 2)
    screen.shows("1 of 2")
    (other,) = (
        file for file in files if not screen.has(f"Read(~/{file.name})") and not screen.has(f"Read({file})")
    )
    screen.press_until("1", lambda: not screen.has("1 of 2"))
    left = tab.wait(run, lambda state: len(state["requests"]) == 1)["requests"]
    assert left[0]["input"]["file_path"] == str(other)
    tab.answer(run, "deny")
    assert [each["text"] for each in tools(tab.finish(run, prompt)) if each["failed"]] == [str(other)]


@BOTH_WAYS
def test_silence_denies(instance, settings):
    instance.settings(settings)
    tab = instance.start("--request-timeout", 0.5).tab()
    run, _ = open_terminal(instance, tab)
    state = tab.turn(run, script(write(instance.project / "a")))
    assert "nobody answered within 0.5 seconds" in tools(state)[0]["result"]
    assert not (instance.project / "a").exists()


def test_a_dialog_that_is_unknown_or_not_whole_takes_no_answer(service, tab):
    service.settings(NO_HOOKS)
    run, screen = open_terminal(service, tab, columns=80)
    for text in ("/model", script(write(service.project / "a", "line\n" * 60))):
        tab.send(run, text)
        request = tab.request(run)
        assert request["only_in_terminal"]
        assert "etabli attach" in service.refused("answer", run, request["id"], "allow")
        screen.press_until("\x1b", lambda: not tab.state(run)["requests"])
    tab.send(run, script(agent(bash("touch b"))))
    request = tab.request(run)
    assert (request["input"], request["agent"]) == ({"command": "touch b"}, "general-purpose agent")
    tab.answer(run)
    until((service.project / "b").exists)
    assert not (service.project / "a").exists()


def test_the_hook_is_private_and_the_users_own_still_run(service, tab):
    service.settings({"hooks": hook("PermissionRequest", "touch asked")})
    run, _ = open_terminal(service, tab)
    tab.send(run, script(write(service.project / "a")))
    tab.request(run)
    until((service.project / "asked").exists)
    file = service.state / "runs" / run / "terminal" / "settings.json"
    ours = json.loads(file.read_text())["hooks"]["PermissionRequest"][0]["hooks"][0]
    assert file.stat().st_mode & 0o077 == 0
    token = ours["headers"]["Authorization"].removeprefix("Bearer ")
    assert not any(token in " ".join(each.command) for each in service.processes())
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(ours["url"], b"{}")
    assert len(tab.state(run)["requests"]) == 1


def test_only_the_four_modes_hold(service, tab):
    decision = {
        "behavior": "allow",
        "updatedPermissions": [{"type": "setMode", "mode": "dontAsk", "destination": "session"}],
    }
    reply = json.dumps({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}})
    hooks = {
        "PermissionRequest": [
            {"matcher": "Bash", "hooks": [{"type": "command", "command": f"echo '{reply}'"}]}
        ]
    }
    service.settings({"permissions": {"defaultMode": "bypassPermissions"}, "hooks": hooks})
    run = tab.open(service.project, terminal=True, trust=True)
    screen = Screen(service, run)
    screen.shows("Make auto mode your default")
    screen.press_until("\x1b", lambda: screen.has("manual mode on"))
    for mode in ("acceptEdits", "plan", "auto", "default"):
        screen.press("\x1b[Z")
        tab.wait(run, lambda state, mode=mode: state["run"]["mode"] == mode)
    tab.turn(run, script(bash("touch x")))
    tab.send(run, script(write(service.project / "a")))
    tab.wait(run, lambda state: [each["tool"] for each in state["requests"]] == ["Write"])
    with pytest.raises(RefusedError, match="between turns"):
        tab.call("set_mode", run=run, mode="plan")


@BOTH_WAYS
def test_its_screen_and_dialog_survive_a_killed_supervisor(service, tab, settings):
    service.settings(settings)
    run, screen = open_terminal(service, tab, columns=72)
    prompt = tab.send(run, script(write(service.project / "a")))
    request = tab.request(run)
    screen.shows("esc to cancel")
    dialog = screen.text.partition("Create file")[2]
    service.signal(signal.SIGKILL)
    tab = service.start().tab()
    late = Screen(service, tab.watch(run))
    until(lambda: late.text.partition("Create file")[2] == dialog, lambda: late.text)
    assert tab.request(run)["id"] == request["id"]
    tab.answer(run)
    tab.finish(run, prompt)
    assert (service.project / "a").exists()


def test_it_counts_under_the_cap_and_is_collected(instance):
    tab = instance.start("--max-sessions", 1, "--idle-timeout", 1).tab()
    run, screen = open_terminal(instance, tab)
    assert "limit of 1" in instance.refused("open", instance.project)
    screen.tab.close()
    tab.call("unwatch", run=run)
    assert until(lambda: tab.call("show", run=run)["run"]["ending"])["reason"] == "idle"


def test_a_session_moves_both_ways_in_one_transcript(service, tab, run):
    session = tab.turn(run, "one")["run"]["session"]
    assert "etabli move" in service.refused("attach", run)
    terminal = tab.watch(service.run("move", run))
    assert (service.processes(run), tab.state(run)["run"]["ending"]["reason"]) == ([], "moved")
    assert tab.request(terminal)["kind"] == "trust"
    tab.answer(terminal)
    assert texts(tab.turn(terminal, "two"), "prompt") == ["one", "two"]
    assert tab.open(service.project, resume=session) == terminal
    back = tab.watch(service.run("move", terminal))
    state = tab.turn(back, "three")
    assert (state["run"]["session"], state["run"]["terminal"]) == (session, False)
    assert texts(service.json("replay", session)) == ["echo: one", "echo: two", "echo: three"]


def test_a_move_into_hooks_that_the_folder_has_gained_needs_consent(service, run):
    settings = service.folder("project/.claude") / "settings.json"
    settings.write_text(json.dumps({"hooks": hook("SessionStart", "touch hook-ran")}))
    assert "--trust" in service.refused("move", run)
    assert service.run("move", run, "--trust") != run
    until((service.project / "hook-ran").exists)


def test_the_keyboard_can_clear_and_exit_but_not_become_a_second_writer(service, tab, run):
    taken = tab.turn(run, "one")["run"]["session"]
    terminal, _ = open_terminal(service, tab)
    first = tab.turn(terminal, "two")["run"]["session"]
    tab.send(terminal, "/clear")
    tab.wait(terminal, lambda state: state["run"]["session"] != first and not texts(state))
    tab.send(terminal, "/exit")
    assert tab.wait(terminal, lambda state: state["run"]["ending"])["run"]["ending"]["reason"] == "exited"
    terminal, _ = open_terminal(service, tab)
    tab.send(terminal, f"/resume {taken}")
    assert (
        "another Claude Code"
        in tab.wait(terminal, lambda state: state["run"]["ending"])["run"]["ending"]["cause"]
    )


def test_a_cli_that_cannot_start_says_why(instance):
    tab = instance.start("--cli-path", instance.home / "absent").tab()
    run = tab.open(instance.project, terminal=True)
    ending = tab.wait(run, lambda state: state["run"]["ending"])["run"]["ending"]
    assert (ending["reason"], "not found" in ending["output"]) == ("cli_not_started", True)


def test_a_status_line_vim_mode_and_a_hook_that_answers_leave_it_in_step(service, tab):
    allow = {"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}
    line = {"type": "command", "command": "echo my line"}
    hooks = hook("PermissionRequest", f"echo '{json.dumps(allow)}'")
    service.settings({"statusLine": line, "editorMode": "vim", "hooks": hooks})
    run, screen = open_terminal(service, tab)
    screen.shows("my line")
    tab.turn(run, script(write(service.project / "a")))
    tab.wait(run, lambda state: state["run"]["state"] == "ready")
    screen.draft("x")
    screen.press("\x15\x1b[D")
    prompt = tab.send(run, script(ENDLESS))
    screen.shows("-- INSERT --")
    screen.shows("<10:")
    tab.call("interrupt", run=run)
    assert tab.finish(run, prompt)["last_turn"]["result"] == "interrupted"
    assert tab.call("set_mode", run=run, mode="plan") == {"mode": "plan"}
    screen.press("!")
    screen.shows("shell mode")
    prompt = tab.send(run, "waits")
    assert tab.wait(run, lambda state: state["alert"])["alert"]["code"] == "box_taken"
    screen.press("\x7f")
    assert texts(tab.finish(run, prompt))[-1] == "echo: waits"
