import shutil
import urllib.request

import psutil
import pytest

from tests.support.installing import install
from tests.support.machines import fresh_machine
from tests.support.scripts import script, write


def check_installs_itself_elsewhere(hub):
    """That machine has only the system's Python, and reaches no package index."""
    with fresh_machine() as machine:
        far = machine.instance
        machine.log_in_with(machine.variables | {"PIP_NO_INDEX": 1})
        (far.folder("etabli") / "config.toml").write_text("port = 0\n")
        hub.run("machine", "add", "desk", "desk.test", "--ssh-config", machine.ssh_config, "--install")
        assert hub.run("run", "--machine", "desk", far.project, "Hello", "--wait") == "echo: Hello"
        worker = psutil.Process(far.json("ls")[0]["worker_pid"])
        assert worker.cmdline()[0].startswith(f"{far.home}/.local/share/etabli/")
        hub.run("machine", "rm", "desk")


@pytest.mark.timeout(600)
@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.long)])
def test_the_installed_package_runs_the_main_job(instance, tmp_path, source):
    instance.executable, venv = str(install(tmp_path, source)), tmp_path / "venv"
    tab = instance.start().tab()
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(instance.url) as page:
        assert b"/assets/index-" in page.read()
    run = tab.watch(instance.run("open", instance.project))
    prompt = tab.send(run, script(write(instance.project / "a")))
    instance.run("answer", run, tab.request(run)["id"], "allow")
    assert any(" ".join(process.command).startswith(str(venv)) for process in instance.processes(run))
    tab.finish(run, prompt)
    instance.run("stop", run)
    assert (instance.project / "a").read_text() == "written\n"
    assert (instance.processes(run), instance.registry_files()) == ([], [])
    if source == "wheel":
        check_installs_itself_elsewhere(instance)
    shutil.rmtree(venv)
