"""The Diagnostics and Maintenance screens, and a session's report."""

import json
import re
import sys

from playwright.sync_api import expect

from tests.support import transcripts
from tests.support.page import button
from tests.support.scripts import ALLOW_BASH, agent, bash, script, tool
from tests.support.transcripts import chat, store, user
from tests.support.waiting import until


def test_diagnostics_give_each_fault_its_remedy_and_count_the_bad_files(instance, visit):
    del instance.env["ANTHROPIC_API_KEY"]
    store(instance, [*chat(1), b"{cut", user("x", "a0", "More")])
    store(instance, [], "empty")
    instance.start()
    page = visit("/diagnostics")
    findings = page.get_by_role("region", name="Set-up").get_by_role("listitem")
    expect(findings).to_contain_text(
        [
            re.compile("Credentials.*Remedy: Set ANTHROPIC_API_KEY"),
            "Settings",
            "CLI",
            "State folder",
            "Running at",
        ]
    )
    history = page.get_by_role("region", name="History")
    expect(history).to_contain_text("Transcripts2With no conversation1With damaged lines1")
    history.get_by_text("Which files").click()
    expect(history).to_contain_text(f"{transcripts.SESSION}.jsonl1 line skipped")


def test_a_sessions_report_tells_its_failures_retries_and_compactions(instance, visit):
    instance.env["CLAUDE_CODE_MAX_RETRIES"] = "1"
    tab = instance.start().tab()
    run = tab.open(instance.project)
    tab.turn(run, script(tool("Read", file_path=f"{instance.project}/nowhere"), agent({"text": "Theirs"})))
    tab.wait(run, lambda state: state["run"]["state"] == "ready")
    tab.turn(run, "/compact")
    session = tab.turn(run, script({"status": 500}))["run"]["session"]
    tab.call("stop", run=run)
    page = visit(f"/replay/{session}")
    page.get_by_role("link", name="Where its time and tokens went").click()
    expect(page.get_by_role("region", name="Where the time went")).to_contain_text(re.compile(r"The model\d"))
    expect(page.get_by_role("rowheader")).to_have_text(["Main thread", "Subagents", "Read", "Agent"])
    expect(page.get_by_role("region", name="Retries").locator("strong")).to_have_text(
        ["Compaction", "Retry", "API error"]
    )
    page.get_by_role("link", name="Last failure of Read").click()
    expect(page.locator(".found")).to_contain_text("does not exist")


def test_maintenance_shows_trees_leftovers_and_ghosts_and_ends_them_once_confirmed(service, visit, tab, run):
    service.settings(ALLOW_BASH)
    tab.turn(
        run, script(bash(f"nohup {sys.executable} -m http.server 0 --bind 127.0.0.1 > /dev/null 2>&1 &"))
    )
    page = visit("/maintenance")
    live, left, ghosts = (
        page.get_by_role("region", name=name) for name in ("Live runs", "Left running", "Ghost")
    )
    expect(live.get_by_role("listitem")).to_contain_text(
        [re.compile(r"Worker.*\d\sMB"), "Claude Code", re.compile(r"http.server.*port \d+")]
    )
    button(page, "Stop project").click()
    button(page.get_by_role("dialog"), "Stop").click()
    expect(live).to_contain_text("No run is live")
    button(left, re.compile("^End process")).click()
    button(page, "Cancel").click()
    assert len(service.processes(run)) == 1
    button(left, re.compile("^End process")).click()
    button(page, "End").click()
    expect(left).to_contain_text("Nothing was left running")
    assert service.processes(run) == []
    for name, content in (
        ("json", json.dumps({"pid": service.process.pid, "procStart": "1"})),
        ("abc.key", ""),
    ):
        (service.claude / "sessions" / f"{service.process.pid}.{name}").write_text(content)
    button(ghosts, "Remove").click()
    button(page.get_by_role("dialog"), "Remove").click()
    until(lambda: service.registry_files() == [])
