"""What the thread says of each call, and how a session is taken to a terminal."""

import json
import os
import re
import signal
import subprocess
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.support.page import bar, button, card, say, thread, unfolded
from tests.support.scripts import ALLOW_BASH, agent, bash, gate, script, tool, write
from tests.support.terminal import open_terminal
from tests.support.transcripts import SESSION, assistant, call, result, store, user
from tests.support.waiting import until


def progress(page, text):
    return card(page, text).locator("> summary .progress")


def test_a_killed_call_stops_spinning_live_in_its_track_in_replay_and_after_a_resume(service, page, tab, run):
    service.settings(ALLOW_BASH)
    say(page, script(agent(bash(gate("theirs"))), bash(gate("ours"))))
    unfolded(page, "Look around")
    for name in ("theirs", "ours"):
        expect(progress(page, name)).to_have_text("running")
    service.until_stored(tab.state(run))
    os.kill(tab.wait(run, lambda state: state["run"]["cli_pid"])["run"]["cli_pid"], signal.SIGKILL)
    expect(bar(page)).to_contain_text("Failed")
    expect(page.locator(".spinning")).to_have_count(0)
    for name in ("theirs", "ours"):
        expect(progress(page, name)).to_have_text("no result")
    button(page, "Resume").click()
    say(page, script(bash(gate("next"))))
    expect(progress(page, "next")).to_have_text("running")
    for screen in ("live", "replay"):
        expect(progress(page, "theirs")).to_have_text("no result")
        expect(progress(page, "next")).to_have_text("running")
        expect(thread(page).locator(".spinning")).to_have_count(1)
        if screen == "live":
            page.get_by_role("link", name="Replay").click()
            expect(button(page, "Export")).to_be_visible()
            unfolded(page, "Look around")


def test_a_killed_workers_calls_stop_spinning(service, page, tab, run):
    service.settings(ALLOW_BASH)
    say(page, script(agent(bash(gate("theirs"))), write(service.project / "asked")))
    unfolded(page, "Look around")
    expect(progress(page, "theirs")).to_have_text("running")
    expect(progress(page, "asked")).to_have_text("waits for you")
    service.until_stored(tab.state(run))
    row = tab.state(run)["run"]
    # Or the CLI may see its input close, and store a denial, before it is killed in turn.
    os.kill(row["cli_pid"], signal.SIGSTOP)
    os.kill(row["worker_pid"], signal.SIGKILL)
    expect(bar(page)).to_contain_text("Failed")
    expect(page.locator(".spinning")).to_have_count(0)
    expect(progress(page, "asked")).to_have_text("no result")


def test_a_call_left_without_a_result_is_not_revived_by_a_turn_that_the_agent_began(service, visit):
    ended = "<task-notification><summary>The build ended</summary></task-notification>"
    rows = [
        user("u", None, "Go"),
        assistant("a", "u", call("old", "Bash", command="killed")),
        user("n", "a", ended),
        assistant("b", "n", call("new", "Bash", command="at work")),
    ]
    store(service, rows)
    entry = service.folder(".claude/sessions") / f"{service.process.pid}.json"
    writer = {"pid": service.process.pid, "sessionId": SESSION, "cwd": "/work"}
    entry.write_text(json.dumps(writer | {"status": "busy"}))
    page = visit(f"/replay/{SESSION}")
    expect(page.locator(".progress")).to_have_text(["no result", "running"])
    # Older CLIs tell no status.
    entry.write_text(json.dumps(writer))
    expect(page.locator(".progress")).to_have_text(["no result", "no result"])
    expect(bar(page)).to_contain_text("watching")


def test_an_interrupted_call_is_no_error_and_an_overwrite_shows_what_it_removed(service, page):
    service.settings(ALLOW_BASH)
    notes = service.project / "notes"
    notes.write_text("kept\nold\n")
    say(page, script(tool("Read", file_path=str(notes)), write(notes, "kept\nnew\n"), write("asked")))
    button(page, "Allow").click()
    expect(progress(page, "asked")).to_have_text("waits for you")
    button(page, "Interrupt").click()
    expect(bar(page)).to_contain_text("Interrupted")
    say(page, script(bash("false"), bash(f"touch begun; {gate('never')}")))
    until((service.project / "begun").exists)
    button(page, "Interrupt").click()
    for screen in ("live", "replay"):
        expect(page.locator(".progress")).to_have_text(
            ["done", "done", re.compile("not run|interrupted"), "error", "interrupted"]
        )
        overwrite = card(page, re.compile(r"Write\s*notes"))
        expect(overwrite.locator(".diff > div")).to_have_text(["kept", "-old", "+new"])
        if screen == "live":
            page.get_by_role("link", name="Replay").click()
            expect(button(page, "Export")).to_be_visible()


def test_a_call_denied_at_a_terminals_keyboard_is_no_error(service, tab, visit):
    run, screen = open_terminal(service, tab)
    page = visit(f"/?run={run}")
    tab.send(run, script(write("notes")))
    expect(button(page, "Allow")).to_be_enabled()
    screen.press("3")
    expect(progress(page, "notes")).to_have_text("not run")


def test_a_plans_heading_has_no_marks_and_an_overwrite_of_unknown_text_says_so(service, visit):
    rows = [
        assistant("a", None, call("plan", "ExitPlanMode", plan="## Move **every** `user_id`\n\nFirst")),
        assistant("b", "a", call("write", "Write", file_path="/work/big", content="new")),
        result("r", "b", "write", "The file /work/big has been updated successfully."),
    ]
    store(service, rows)
    page = visit(f"/replay/{SESSION}")
    expect(card(page, "Plan").locator("summary .muted")).to_have_text("Move every user_id")
    expect(card(page, "big")).to_contain_text("This replaced an existing file")


def test_an_unlisted_session_gives_a_command_that_a_shell_reads_right(service, tab, visit):
    folder = service.folder("l'été $(touch x) & co")
    run = tab.open(folder)
    session = tab.turn(run, "Plane the top: ½")["run"]["session"]
    store(service, [user("u", None, "From a terminal", cwd=str(folder), entrypoint="cli")])
    page = visit("/projects?" + urlencode({"cwd": folder}), permissions=["clipboard-read", "clipboard-write"])
    rows = page.get_by_role("main").get_by_role("listitem")
    expect(rows).to_have_count(2)
    expect(button(rows.filter(has_text="From a terminal"), "Show the command")).to_have_count(0)
    expect(page.locator(".unlisted code")).to_have_text("claude --resume")

    def what_the_command_runs():
        button(page, "Show the command").click()
        button(page.get_by_role("dialog"), "Copy").click()
        expect(button(page, "Copied")).to_be_visible()
        line = 'claude() { echo "$PWD|$*"; }; ' + page.evaluate("navigator.clipboard.readText()")
        return subprocess.check_output(["sh", "-c", line], env=service.env, cwd=service.home, text=True)

    assert what_the_command_runs() == f"{folder}|--resume {session}\n"
    expect(page.get_by_role("dialog")).to_contain_text("Stop that run first")
    button(page, "Close").click()
    rows.get_by_role("link", name="Plane the top").click()
    expect(page.get_by_text("does not list this session")).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_have_text("Plane the top: ½")
    assert what_the_command_runs() == f"{folder}|--resume {session}\n"
    button(page, "Close").click()
    with page.expect_download() as download:
        button(page, "Export").click()
    assert download.value.suggested_filename == "Plane-the-top-½.md"
