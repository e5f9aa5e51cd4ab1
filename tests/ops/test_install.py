import io
import json
import shutil
import subprocess
import tarfile
import urllib.request

import pytest

from tests.support.installing import install
from tests.support.scripts import script, write


def packed_by(venv, instance):
    """The files that it would install on a machine of another kind."""
    command = [venv / "bin/python", "-m", "etabli.supervisor.machines.reaching.packing"]
    facts = json.dumps({"kind": "another", "glibc": [], "present": []}).encode()
    archive = subprocess.check_output(command, input=facts, env=instance.env, cwd=instance.home)
    with tarfile.open(fileobj=io.BytesIO(archive)) as packed:
        return set(packed.getnames())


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
        assert {"etabli/web/dist/index.html", "etabli/ops/main.py", "h2/__init__.py"} <= packed_by(
            venv, instance
        )
    shutil.rmtree(venv)
