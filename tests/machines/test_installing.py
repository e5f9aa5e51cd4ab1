"""Installing on another machine, and upgrading it."""

import io
import json
import tarfile

import pytest

from etabli.protocol.features import FEATURES
from etabli.supervisor.machines.reaching import packing
from etabli.supervisor.machines.reaching.unpacking import PLAN, kind_of_python
from tests.support.git import git, repository
from tests.support.installing import released_command
from tests.support.instance import CHECKOUT_COMMAND
from tests.support.machines import fresh_machine
from tests.support.scripts import script, write
from tests.support.tab import RefusedError


@pytest.mark.timeout(300)
def test_an_older_machine_is_given_this_version_and_upgraded_with_its_run_at_work(service):
    with fresh_machine(executable=released_command()) as machine:
        far = machine.instance
        command = far.folder(".local/bin") / "etabli"
        command.symlink_to(far.executable)
        # The model's address and key are the old service's alone, and must pass to the new one.
        machine.log_in_with(
            {"HOME": far.home, "SHELL": "/bin/sh", "ETABLI_HOME": far.state, "PIP_NO_INDEX": 1}
        )
        tab = far.start("--max-sessions", 3).tab()
        run = tab.open(far.project)
        tab.send(run, script(write(far.project / "a")))
        request = tab.request(run)["id"]

        hub, choices = service.tab(), machine.choices | {"program": None}
        with pytest.raises(RefusedError, match="too old to be reached"):
            hub.call("add_machine", **choices)

        # A new command in front of the old service, as when the machine was upgraded and not yet reloaded.
        hub.call("add_machine", **choices | {"program": CHECKOUT_COMMAND})
        assert machine.row(service, state="connected", awake=1, lacks=list(FEATURES))
        listed = service.json("ls", "--all")
        assert [(each["run"], each["machine"], each["asking"]) for each in listed] == [
            (run, "desk", [request])
        ]
        assert hub.call("list_runs", which="archived") == []
        service.run("send", run, "Queued")
        assert [each["text"] for each in service.json("show", run)["queue"]] == ["Queued"]
        hub.call("remove_machine", name="desk")

        adding = service.spawn(
            "machine", "add", "desk", "desk.test", "--ssh-config", machine.ssh_config, "--install"
        )
        assert adding.communicate()[1] == b""
        assert machine.row(service, state="connected", lacks=[], max_runs=3, problem=None)
        assert command.readlink() == released_command()

        current = far.home / ".local/share/etabli/current"
        first, pid = current.resolve(), far.tab().welcome["pid"]
        assert service.spawn("machine", "upgrade", "desk").communicate()[1] == b""
        assert (current.resolve() != first, far.tab().welcome["pid"]) == (True, pid)
        (cli,) = current.glob("lib/*/site-packages/claude_agent_sdk/_bundled/claude")
        assert cli.stat().st_nlink == 2, "it was sent again"
        (compiled,) = current.glob("lib/*/site-packages/trio/__pycache__/__init__.*.pyc")
        assert compiled.stat().st_nlink == 2, "it was compiled again"

        service.run("answer", run, request, "allow")
        service.run("wait", run)
        assert (far.project / "a").read_text() == "written\n"
        assert service.run("run", "--machine", "desk", far.project, "Hello", "--wait") == "echo: Hello"


@pytest.mark.parametrize(("kind", "glibc"), [("cpython-313-darwin arm64 ", ()), (kind_of_python(), (2, 5))])
def test_a_machine_unlike_this_one_is_sent_only_what_fits_and_told_what_to_fetch(kind, glibc):
    class Listing(tarfile.TarFile):
        def addfile(self, header, content):
            members[header.name] = content.read() if header.name == PLAN else None

    members = {}
    packing.pack(packing.Facts(kind, glibc, []), Listing(fileobj=io.BytesIO(), mode="w"))
    assert {"etabli/web/dist/index.html", "etabli/ops/main.py", "trio/__init__.py"} <= members.keys()
    assert [
        name for name in members if name.startswith(("claude_agent_sdk", "msgspec", "pytest", ".."))
    ] == []
    plan = json.loads(members[PLAN])
    assert any(each.startswith("claude-agent-sdk==") for each in plan["requirements"])
    assert any(each.startswith("msgspec==") for each in plan["constraints"])


def test_a_machine_with_no_credentials_is_added_with_a_warning(service, machine):
    del machine.instance.env["ANTHROPIC_API_KEY"]
    far, tab = machine.instance.start(), service.tab()
    folder = str(repository(service, {"README.md": "A project\n"}))
    git(far, "clone", "-q", folder, far.project)
    added = tab.call("add_machine", **machine.choices)
    assert (added["state"], added["problem"]["code"]) == ("connected", "no_credentials_there")
    assert far.tab().call("offer_place", marks=tab.call("identify_repository", folder=folder))
    assert [each["machine"] for each in tab.call("find_places", folder=folder)] == [None]
