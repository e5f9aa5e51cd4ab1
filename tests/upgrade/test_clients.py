"""Each version's `etabli` command works with the other version's service."""

import pytest

from tests.support.git import repository
from tests.support.images import png
from tests.support.installing import released_command
from tests.support.instance import CHECKOUT_COMMAND
from tests.support.scripts import ENDLESS, script, write
from tests.support.tab import texts
from tests.support.waiting import until


@pytest.fixture(params=["released client", "present client"])
def service(instance, request):
    """A service whose `run`, `json` and `refused` use the command of the other version."""
    released, present = str(released_command()), CHECKOUT_COMMAND
    client, server = (released, present) if request.param == "released client" else (present, released)
    instance.executable = server
    instance.start().executable = client
    return instance


def test_the_main_job(service, tab):
    assert service.run("url") == f"{service.url}/#token={service.secret}"
    run = tab.watch(service.run("open", service.project, "--mode", "default", "--model", "sonnet"))
    assert [(each["run"], each["state"]) for each in service.json("ls")] == [(run, "ready")]
    file = service.project / "a"
    sender = service.spawn("send", run, script({"text": "On it", **write(file)}, {"text": "Done"}), "--wait")
    request = tab.request(run)["id"]
    assert f"etabli answer {run} {request} allow|always|deny" in service.run("show", run)
    assert run in service.run("ls")
    assert "never had a request nope" in service.refused("answer", run, "nope", "allow")
    service.run("answer", run, request, "allow")
    out, err = sender.communicate(timeout=30)
    assert (sender.returncode, out, str(file).encode() in err) == (0, b"On it\n\nDone\n", True)
    (service.home / "a.png").write_bytes(png(4, 4))
    assert service.run("send", run, "look", "--image", "a.png", "--wait") == "echo: look [1 images]"
    service.run("send", run, script(ENDLESS))
    tab.wait(run, lambda state: texts(state)[-1].startswith("<0:"))
    service.run("interrupt", run)
    tab.wait(run, lambda state: state["last_turn"]["result"] == "interrupted")
    assert "Live runs kept: 1" in service.run("reload")
    service.run("stop", run)
    shown = service.json("show", run)
    assert (shown["state"], texts(shown)[:2]) == ("ended", ["On it", "Done"])
    assert texts(service.json("replay", shown["session"]))[:2] == ["On it", "Done"]
    assert "has ended" in service.refused("send", run, "more")


def test_a_choice_that_an_older_service_would_ignore_opens_nothing(instance):
    instance.executable = str(released_command())
    instance.start().executable = CHECKOUT_COMMAND
    assert "ignore --sandbox; run `etabli reload`" in instance.refused("open", "project", "--sandbox")
    assert "ignore --budget" in instance.refused("run", "project", "hello", "--budget", "5")
    assert "run `etabli reload`" in instance.refused("schedule", "ls")
    assert instance.json("ls") == []


def test_consent_worktrees_moves_and_devices(service, tab):
    repository(service, {".mcp.json": '{"mcpServers": {"idle": {"command": "true"}}}'})
    assert "--trust" in service.refused("open", service.project)
    run = service.run("open", service.project, "--worktree", "try", "--trust")
    assert "etabli move" in service.refused("attach", run)
    moved = service.run("move", run, "--trust")
    assert [(each["run"], each["terminal"]) for each in service.json("ls")] == [(moved, True)]
    service.run("stop", "--all")
    until(lambda: not service.processes(moved))
    assert "try" in service.run("worktree", "list", service.project)

    phone = service.tab(secret="", pair=service.json("pair")["code"], device="Phone")
    assert "Phone" in service.run("devices")
    service.run("revoke", phone.welcome["device"])
    assert service.json("devices") == []
