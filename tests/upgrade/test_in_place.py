"""An upgrade as the manual describes it: install the new version over the old, then `etabli reload`."""

import os
import signal

import pytest
from playwright.sync_api import expect

from tests.support.installing import install_release, upgrade
from tests.support.page import button, thread
from tests.support.scripts import ALLOW_BASH, bash, script
from tests.support.tab import texts
from tests.support.waiting import until
from tests.upgrade.steps import leave_waiting


@pytest.mark.timeout(300)
def test_a_reload_keeps_the_process_the_runs_and_an_open_tab(instance, tmp_path, visit):
    instance.executable = str(install_release(tmp_path))
    instance.settings(ALLOW_BASH)
    tab = instance.start().tab()
    released_page = tab.welcome["page"]
    run, doomed = tab.open(instance.project), tab.open(instance.project)
    leave_waiting(instance, tab, run)
    worker = tab.turn(doomed, script(bash("sleep 600", run_in_background=True)))["run"]["worker_pid"]
    page = visit(f"/?run={run}")
    expect(button(page, "Allow")).to_be_visible()

    upgrade(tmp_path)
    with page.expect_event("load", timeout=60_000):
        assert "Live runs kept: 2" in instance.run("reload")
    tab = instance.tab()
    assert (tab.welcome["pid"], tab.welcome["page"] != released_page) == (instance.process.pid, True)
    button(page, "Allow").click()
    expect(thread(page)).to_contain_text("echo: queued")
    session = tab.call("stop", run=run)["session"]
    resumed = tab.open(instance.project, resume=session)
    assert texts(tab.turn(resumed, "again"))[-2:] == ["echo: queued", "echo: again"]
    tab.call("stop", run=resumed)

    # The released worker's guard runs the new code, by the module's name that it was given.
    instance.signal(signal.SIGKILL)
    os.kill(worker, signal.SIGKILL)
    until(lambda: not instance.processes(doomed) and not instance.registry_files())
