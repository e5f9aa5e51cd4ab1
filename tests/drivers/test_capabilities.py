"""Each capability works where it is declared, and is declined in a known way where it is not."""

import json
from typing import get_args

import pytest

from etabli.ops.scripted.environment import as_subscriber
from etabli.protocol.drivers import CAPABILITIES, MOVES_TO, Capability
from tests.drivers.subjects import on_claude
from tests.support import mcp
from tests.support.images import png
from tests.support.scripts import ALLOW_BASH, bash, gate, script, tool, write
from tests.support.tab import RefusedError, texts, tools
from tests.support.terminal import Screen
from tests.support.waiting import until


def refusal_code(tab, type, **fields):
    with pytest.raises(RefusedError) as refused:
        tab.call(type, **fields)
    return refused.value.code


def prompt_items(state):
    return [item["id"] for item in state["thread"] if item["kind"] == "prompt"]


def declined(capabilities, code="only_in_terminal"):
    """An agent that has another driver points to that one."""
    return code if "move" in capabilities else "agent_cannot"


def test_each_capability_has_its_test_here():
    tests = [name for name in globals() if name.startswith("test_")]
    assert [name for name in get_args(Capability) if not any(f"_{name}" in test for test in tests)] == []


def test_screen(service, tab, run, capabilities):
    if "screen" in capabilities:
        screen = Screen(service, run, columns=72, rows=20)
        tab.turn(run, "hello")
        screen.shows("echo: hello")
        screen.draft("typed")
        output = tab.call("read_terminal", run=run)
        assert (output["columns"], output["rows"]) == (72, 20)
    else:
        code = declined(capabilities, "no_terminal")
        assert refusal_code(tab, "read_terminal", run=run) == code
        assert refusal_code(tab, "write_terminal", run=run, text="x") == code
        assert refusal_code(tab, "resize_terminal", run=run, columns=72, rows=20) == code


def test_listings_servers_and_resources(service, tab, open_run):
    mcp.install(service)
    run = open_run(tab)
    state = tab.turn(run, "hello")
    commands, servers = (
        [each["name"] for each in tab.call(listing, run=run)] for listing in ("list_commands", "list_servers")
    )
    has = state["run"]["capabilities"]
    assert bool({"compact", "init"} & set(commands)) if "listings" in has else commands == []
    assert servers == (["deployer"] if "servers" in has else [])
    if "resources" in has:
        assert "deployer" in str(tab.call("list_resources", run=run))


def test_stop_command(service, tab, run, capabilities):
    if not {"stop_command", "move"} & set(capabilities):
        assert refusal_code(tab, "stop_command", run=run, command="any") == "agent_cannot"
        return
    tab.allowing(run, script(bash("sleep 600", run_in_background=True)))
    state = tab.wait(run, lambda state: state["background"])
    (command,) = state["background"]

    def is_sleeping():
        return ["sleep", "600"] in [process.command for process in service.processes(run)]

    until(is_sleeping)
    if "stop_command" in state["run"]["capabilities"]:
        tab.call("stop_command", run=run, command=command["id"])
        tab.wait(run, lambda state: state["background"][0]["status"] == "stopped")
        until(lambda: not is_sleeping())
    else:
        assert refusal_code(tab, "stop_command", run=run, command=command["id"]) == "only_in_terminal"
        assert is_sleeping()


def test_restore_files(service, tab, open_run, driver):
    run, file = open_run(tab, mode="acceptEdits"), service.project / "a"
    if "rewind" not in CAPABILITIES[driver]:
        assert refusal_code(tab, "restore_files", run=run, prompt="any", files=[]) == "agent_cannot"
        return
    tab.turn(run, script(write(file)))
    state = tab.wait(run, lambda state: state["run"]["state"] == "ready")
    (prompt,) = prompt_items(state)
    preview = tab.call("preview_rewind", run=run, prompt=prompt)
    if "restore_files" in state["run"]["capabilities"]:
        assert preview == {"files": [str(file)], "obstacle": None, "edited": []}
        assert tab.call("restore_files", run=run, prompt=prompt, files=[str(file)])["unrestored"] == []
        assert not file.exists()
    else:
        assert preview == {"files": [], "obstacle": "terminal", "edited": []}
        assert refusal_code(tab, "restore_files", run=run, prompt=prompt, files=[]) == "only_in_terminal"
        assert file.exists()


def test_prompt_ids(tab, run, capabilities):
    prompt = tab.send(run, "hello")
    state = tab.finish(run, prompt)
    tab.call("stop", run=run)
    stored = tab.call("replay", session=state["run"]["session"])
    # Without the capability, the turn's result names the item that the prompt became.
    item = prompt if "prompt_ids" in capabilities else state["last_turn"]["item"]
    assert prompt_items(state) == prompt_items(stored) == [item]
    assert (item == prompt) == ("prompt_ids" in capabilities)


@on_claude
def test_own_trust(service, tab, run, capabilities):
    assert tab.turn(run, "hello")["decisions"] == []
    projects = json.loads((service.claude / ".claude.json").read_text()).get("projects", {})
    is_trusted = projects.get(str(service.project), {}).get("hasTrustDialogAccepted", False)
    assert is_trusted == ("own_trust" in capabilities)


def test_move(tab, run, driver, capabilities):
    if "move" in capabilities:
        session = tab.turn(run, "hello")["run"]["session"]
        moved = tab.call("move", run=run)
        assert (moved["driver"], moved["session"]) == (MOVES_TO[driver], session)
    else:
        assert refusal_code(tab, "move", run=run) == "agent_cannot"


def test_steer(service, tab, open_run):
    service.settings(ALLOW_BASH)
    run = open_run(tab)
    first = tab.send(run, script(bash(gate("go"))))
    state = tab.wait(run, lambda state: state["turn"] and state["turn"]["tools"])
    if "steer" not in (capabilities := state["run"]["capabilities"]):
        assert refusal_code(tab, "send", run=run, text="Left", steer=True) == declined(capabilities)
        return
    queued, promoted = tab.send(run, "Afterwards"), tab.send(run, "Then right")
    steer = tab.send(run, "Left", steer=True)
    tab.call("steer", run=run, prompt=promoted)
    tab.wait(run, lambda state: [each["sending"] for each in state["queue"]] == [True, True, False])
    (service.project / "go").touch()
    state = tab.finish(run, queued)
    tab.call("stop", run=run)
    for thread in (state["thread"], tab.call("replay", session=state["run"]["session"])["thread"]):
        told = [
            (item["id"], item["steered"]) if item["kind"] == "prompt" else item["kind"] for item in thread
        ]
        assert told == [
            (first, False),
            "tool",
            (steer, True),
            (promoted, True),
            "text",
            (queued, False),
            "text",
        ]


def test_controls_models_and_effort(service, tab, run):
    capabilities = tab.turn(run, "hello")["run"]["capabilities"]
    if "controls" not in capabilities:
        assert refusal_code(tab, "set_model", run=run, model="sonnet") == "only_in_terminal"
        return
    present = tab.state(run)["run"]["model"]
    models = [each for each in tab.call("list_models", run=run) if each["resolved"] != present]
    chosen = next(each for each in reversed(models) if each["efforts"] or "effort" not in capabilities)
    tab.call("set_model", run=run, model=chosen["value"])
    if effort := next(iter(chosen["efforts"]), None):
        tab.call("set_effort", run=run, effort=effort)
    shown = tab.state(run)["run"]
    assert (shown["model"], shown["effort"], shown["confirmed"]) == (chosen["resolved"], effort, True)
    tab.turn(run, "again")
    asked = service.requests[-1]
    assert asked["model"] == chosen["resolved"].rpartition("/")[2].partition("[")[0]
    assert asked.get("output_config", asked.get("reasoning", {})).get("effort") == effort


def test_rules_and_servers(service, tab, open_run):
    mcp.install(service)
    run = open_run(tab)
    if "rules" not in (capabilities := tab.state(run)["run"]["capabilities"]):
        assert refusal_code(tab, "list_rules", run=run) == declined(capabilities)
        assert refusal_code(tab, "reconnect_server", run=run, server="deployer") == declined(capabilities)
        return
    tab.turn(run, "hello")
    for on, status in ((False, "disabled"), (True, "connected")):
        tab.call("switch_server", run=run, server="deployer", on=on)
        assert [each["detail"] for each in tab.call("list_servers", run=run)] == [status]

    def servers():
        return {each.pid for each in service.processes(run) if mcp.__file__ in each.command}

    before = servers()
    tab.call("reconnect_server", run=run, server="deployer")
    assert servers() - before
    assert refusal_code(tab, "reconnect_server", run=run, server="nobody") == "cli_refused"
    assert tab.call("list_rules", run=run) == [{"rule": "mcp__deployer__ask", "source": "user"}]


def test_budget(tab, run, capabilities):
    if "budget" not in capabilities:
        assert refusal_code(tab, "set_limits", run=run, budget=1) == declined(capabilities, "bad_choice")
        return
    tab.call("set_limits", run=run, budget=0.001)
    state = tab.turn(run, "hello")
    assert (state["run"]["outcome"], state["run"]["spent"]) == (
        "over_budget",
        pytest.approx(state["cost"], abs=1e-4),
    )


def test_limit_resets(tab, open_run, driver):
    if "limit_resets" not in CAPABILITIES[driver]:
        with pytest.raises(RefusedError, match="cannot go on by itself"):
            open_run(tab, continue_after_limit=True)
        return
    run = open_run(tab, continue_after_limit=True, variables={"ANTHROPIC_API_KEY": ""} | as_subscriber({}))
    shown = tab.turn(run, script({"limit": 3600}))["run"]
    assert shown["continues_at"] > shown["resets_at"] > shown["active_at"]


def test_sandbox(service, tab, open_run, driver):
    if "sandbox" not in CAPABILITIES[driver]:
        with pytest.raises(RefusedError, match=r"cannot be (sandboxed|kept in a sandbox)"):
            open_run(tab, sandbox=True)
        return
    tab.turn(open_run(tab, sandbox=True), script(bash("touch inside ../outside")))
    assert ((service.project / "inside").exists(), (service.home / "outside").exists()) == (True, False)


def test_rewind(tab, run, driver, capabilities):
    if "rewind" not in capabilities:
        assert refusal_code(tab, "rewind", run=run, prompt="any") == "agent_cannot"
        return
    tab.turn(run, "first")
    rewound = tab.call("rewind", run=run, prompt=prompt_items(tab.turn(run, "second"))[-1])
    assert rewound["driver"] == driver
    assert texts(tab.state(tab.watch(rewound["run"])), "prompt") == ["first"]


def test_images_and_extra_folders(service, tab, open_run, subject):
    notes = service.folder("extra") / "notes"
    notes.write_text("from next door")
    offer = next(each for each in tab.call("list_agents") if each["name"] == subject.agent)
    if "extra_folders" not in offer["capabilities"]:
        with pytest.raises(RefusedError, match="cannot be given extra folders"):
            open_run(tab, extra_folders=[str(notes.parent)])
        run = open_run(tab)
    else:
        run = open_run(tab, extra_folders=[str(notes.parent)])
        state = tab.turn(run, script(tool("Read", file_path=str(notes))))
        assert ("from next door" in texts(state)[-1], state["decisions"], state["alert"]) == (True, [], None)
    tab.turn(run, "Look", images=[tab.upload(png(8, 8))])
    asked = service.last_asked()
    assert json.dumps(asked["messages"]).count('"type": "image"') == 1


def test_denial_reason(service, tab, run, capabilities):
    prompt = tab.send(run, script(write(service.project / "a"), {"text": "Understood"}))
    tab.answer(run, "deny", message="Not there")
    state = tab.finish(run, prompt)
    if "denial_reason" in capabilities:
        assert "Not there" in tools(state)[0]["result"]
        assert state["thread"][-1]["text"] == "Understood"
    else:
        state = tab.wait(run, lambda state: texts(state)[-1:] == ["echo: Not there"])
        assert tools(state)[0]["stopped"] == "denied"
    assert not (service.project / "a").exists()
