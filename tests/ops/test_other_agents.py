"""The command and the supervisor with an agent of config.toml, which is the fake one."""

import json
import shutil
import signal
import subprocess
import sys

import pytest

from tests.support import fake_agent
from tests.support.fake_agent import call, do
from tests.support.images import png
from tests.support.tab import RefusedError, texts, tools
from tests.support.waiting import until

WARNING = "mine cannot be made to ask"


def configure(service, command):
    notify = ["sh", "-c", f"cat >> {service.home}/told"]
    (service.folder("etabli") / "config.toml").write_text(
        f"notify_command = {json.dumps(notify)}\n[agents.mine]\ncommand = {json.dumps(command)}\n"
    )


def test_a_configured_agent_is_listed_answered_woken_and_resumed(instance):
    configure(instance, fake_agent.command())
    service = instance.start()
    tab = service.tab()
    listed = {each["name"]: each["available"] for each in service.json("agents")}
    assert ([*listed], listed["mine"]) == (["claude", "codex", "opencode", "gemini", "mine"], True)

    opened = service.attempt("open", "project", "--agent", "mine")
    assert opened.stderr.startswith(WARNING)
    run = opened.stdout.strip()
    tab.watch(run)
    prompt = tab.send(run, do({"ask": [call("c", "make clean")]}))
    request = tab.request(run)["id"]
    shown = service.run("show", run)
    assert (WARNING in shown, "--option ever (always): Always" in shown) == (True, True)
    for command, fields in [
        ("send", {"text": "now", "steer": True}),
        ("set_mode", {"mode": "auto"}),
        ("set_limits", {"budget": 1}),
        ("rewind", {"prompt": prompt}),
        *((each, {}) for each in ("move", "list_rules", "list_resources")),
    ]:
        with pytest.raises(RefusedError, match="The agent cannot"):
            tab.call(command, run=run, **fields)
    assert service.refused("attach", run) == "etabli: The agent cannot run in a terminal."
    group = ("run", "project", "go", "--agent", "mine", "--agent", "claude", "--mode", "auto")
    assert "its agent mine cannot work in the mode auto" in service.refused(*group)
    told = service.home / "told"
    until(lambda: told.exists() and "mine is waiting for you" in told.read_text())
    service.run("answer", run, request, "--option", "ever")
    state = tab.finish(run, prompt)
    assert (state["decisions"][0]["answer"], state["decisions"][0]["option"]) == ("always", "Always")
    assert tools(state)[0]["result"] == "ever"

    # The words of a denial overtake the queue, and a second answer does not send them again.
    tab.send(run, do({"ask": [call("d", "make install")]}))
    request, last = tab.request(run)["id"], tab.send(run, "later")
    for _ in range(2):
        tab.call("answer", run=run, request=request, decision="deny", message="Not there")
    assert texts(tab.finish(run, last), "text") == ["echo: Not there", "echo: later"]

    # The command is read again at each waking, and a message outlasts one that is wrong.
    tab.call("sleep", run=run)
    configure(service, ["nowhere"])
    with pytest.raises(RefusedError, match=r"correct agents\.mine in config\.toml"):
        tab.call("wake", run=run)
    (service.state / "config.toml").write_text('[agents.other]\ncmd = "other"\n')
    for arguments in (("agents",), ("wake", run), ("open", "project", "--agent", "other")):
        assert "agents.other has an unknown key, 'cmd'" in service.attempt(*arguments).stderr
    configure(
        service, fake_agent.command(answers={"initialize": {"agentCapabilities": {"loadSession": True}}})
    )
    assert texts(tab.turn(run, "again"), "text")[-1] == "echo: again"
    tab.call("sleep", run=run)
    with pytest.raises(RefusedError, match="cannot take images"):
        tab.send(run, "look", images=[tab.upload(png(1, 1))])

    # With its run gone, only the journal knows whose session it is.
    session = state["run"]["session"]
    service.signal(signal.SIGTERM)
    shutil.rmtree(service.state / "runs" / run)
    tab = service.start().tab()
    with pytest.raises(RefusedError, match="the session is one of mine"):
        tab.open(service.project, resume=session, agent="claude")
    assert texts(tab.state(tab.open(service.project, resume=session)), "text")[-1] == "echo: again"

    added = service.attempt("schedule", "add", "0 3 1 1 *", "nightly", "--dir", "project", "--agent", "mine")
    assert added.stderr.startswith(WARNING)
    with pytest.raises(RefusedError, match="cannot have a spending cap"):
        tab.call("edit_schedule", schedule=added.stdout.strip(), budget=5)
    fired = tab.call("fire_schedule", schedule=added.stdout.strip())["firings"][-1]["run"]
    tab.watch(fired)
    tab.wait(fired, lambda state: texts(state, "text") == ["echo: nightly"])


def test_the_fork_parent_of_other_agents_loads_nothing_of_claude_code(instance):
    code = (
        "import sys; from etabli.workers.fork_parent import _load_worker; _load_worker(); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code, "acp"], env=instance.env, text=True).split()
    assert "etabli.workers.drivers.acp.driver" in loaded
    assert [module for module in loaded if "claude" in module] == []


def test_the_command_tells_of_a_dropped_effort_and_of_a_message_left_by_a_failed_sign_in(instance):
    configure(instance, fake_agent.command())
    service = instance.start()
    done = service.attempt("run", "project", "hello", "--agent", "mine", "--effort", "max", "--wait")
    assert (done.returncode, done.stdout) == (0, "echo: hello\n")
    assert "you chose is not used: this model's levels of effort are low, high." in done.stderr

    signed_out = {"session/new": {"error": {"code": -32000, "message": "Authentication required"}}}
    configure(service, fake_agent.command(answers=signed_out))
    run = service.attempt("run", "project", "again", "--agent", "mine").stdout.strip()
    assert "The run failed" in service.refused("wait", run)
    configure(service, fake_agent.command())
    service.attempt("wake", run)
    assert f"its queue is paused; `etabli queue {run} resume`" in service.refused("wait", run)
    service.run("queue", run, "resume")
    service.run("wait", run)
