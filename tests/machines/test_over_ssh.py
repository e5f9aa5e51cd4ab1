"""The link, through a real ssh and sshd."""

import contextlib
import json
import os
import signal
import socket

import psutil
import pytest

from etabli.supervisor.processes.scan import is_running
from tests.support.files import executable
from tests.support.images import png
from tests.support.scripts import bash, script
from tests.support.tab import RefusedError, Tab, texts
from tests.support.waiting import until


def ssh_of(hub):
    return [each for each in psutil.Process(hub.process.pid).children() if each.name() == "ssh"]


def test_a_machine_starts_its_own_service_which_outlives_every_link(instance, machine):
    instance.env["OF_THE_HUB"] = "private"
    hub, far = instance.start(), machine.instance
    far.state.mkdir()
    (far.state / "environment").write_text("FROM_THE_FILE=yes\n")
    (far.home / ".profile").write_text(f"echo Welcome; PATH={far.home}/tools:$PATH\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        (far.state / "config.toml").write_text(f"port = {taken.getsockname()[1]}\nmax_sessions = 3\n")
        row = machine.join(hub).row(hub)
    assert (row["state"], row["max_runs"], row["lacks"], row["home"]) == ("connected", 3, [], str(far.home))

    tab = machine.tab(hub, device="Laptop")
    service = psutil.Process(tab.welcome["pid"])
    variables = service.environ()
    assert (variables["FROM_THE_FILE"], variables["PATH"].split(":")[0]) == ("yes", f"{far.home}/tools")
    assert not {"OF_THE_HUB", "SSH_CONNECTION"} & set(variables)
    run = tab.open(far.project)
    assert "[1 images]" in texts(tab.turn(run, "Look", images=[tab.upload(png(900, 900, noise=True))]))[-1]
    prompt = tab.send(run, script(bash("touch made")))
    request = tab.request(run)["id"]

    machine.cut()
    machine.row(hub, state="unreachable")
    until(lambda: tab.closed)
    assert machine.tab(hub).welcome["error"]["code"] == "machine_unreachable"
    machine.mend()
    machine.row(hub, state="connected")

    # A hub that is killed leaves no ssh, and its successor finds the same service.
    (ssh,) = ssh_of(hub)
    hub.signal(signal.SIGKILL)
    until(lambda: not is_running(ssh.pid))
    hub.start()
    machine.row(hub, state="connected")
    tab = machine.tab(hub, device="Laptop")
    assert tab.welcome["pid"] == service.pid
    tab.call("answer", run=tab.watch(run), request=request, decision="allow")
    assert "Laptop" in json.dumps(tab.finish(run, prompt))
    assert (far.project / "made").exists()
    stored = b"".join(each.read_bytes() for each in far.home.rglob("*") if each.is_file())
    assert hub.secret.encode() not in stored

    (ssh,) = ssh_of(hub)
    hub.tab().call("remove_machine", name="desk")
    until(lambda: not is_running(ssh.pid))
    port = json.loads((far.state / "address.json").read_text())["port"]
    with contextlib.closing(Tab(port, (far.state / "secret").read_text())) as direct:
        assert [each["run"] for each in direct.call("list_runs")] == [run]


def test_a_service_that_was_stopped_stays_so_until_a_person_asks_and_its_unit_then_starts_it(
    service, machine
):
    far, asked = machine.instance, machine.instance.home / "asked"
    (far.folder(".config/systemd/user") / "etabli.service").touch()
    serve = f"{far.executable} serve --port 0 --no-browser"
    systemctl = executable(
        far.home / "bin/systemctl", f'echo "$@" >> {asked}\nsetsid {serve} </dev/null >/dev/null 2>&1 &'
    )
    machine.log_in_with(machine.variables | {"PATH": f"{systemctl.parent}:/usr/bin:/bin"})
    far.start()
    machine.join(service)
    far.signal(signal.SIGTERM)
    until(lambda: (machine.row(service)["problem"] or {}).get("code") == "machine_stopped")
    assert not asked.exists()

    assert service.tab().call("reconnect_machine", name="desk")["state"] == "connected"
    assert asked.read_text() == "--user start etabli.service\n"
    # A shutdown leaves the same mark as a person's stop. One from before the boot must not keep it stopped.
    (far.state / "stopped").touch()
    os.utime(far.state / "stopped", (1, 1))
    crashed = psutil.Process(machine.tab(service).welcome["pid"])
    crashed.kill()
    until(lambda: machine.tab(service).welcome.get("pid") not in (None, crashed.pid))
    assert asked.read_text() == "--user start etabli.service\n" * 2


def test_a_service_that_cannot_start_says_why(service, machine):
    machine.instance.state.mkdir()
    (machine.instance.state / "config.toml").write_text("port = 0\n")
    (machine.instance.state / "devices.json").write_text("{")
    with pytest.raises(RefusedError, match=r"devices\.json cannot be read") as refused:
        machine.join(service)
    assert refused.value.code == "machine_not_started"
    assert service.tab().call("list_machines") == []
