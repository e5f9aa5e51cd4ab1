import os
import re
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.steps import faces, pick, prompt
from tests.support import transcripts
from tests.support.files import executable
from tests.support.git import repository
from tests.support.page import bar, box, button, open_folder, panel_tab, thread
from tests.support.scripts import ALLOW_BASH, bash, gate, hook, script, tool
from tests.support.waiting import until


def attach(page, name):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/csv", "buffer": b"1,2"})
    expect(page.get_by_role("list", name="Attachments")).to_contain_text(name)


def test_a_prompt_and_enter_start_a_run_whose_choices_are_remembered_for_its_repository_alone(service, visit):
    repository(service, {"a.txt": "one\n"})
    service.settings(ALLOW_BASH)
    other, page = service.folder("other"), visit()
    folder = page.get_by_role("textbox", name="Folder")
    folder.fill("~/project")
    pick(page, Model="Sonnet", Effort="Low", Mode="Edits", **{"Work in": "A new worktree"})
    button(page, "More options").click()
    page.get_by_role("textbox", name="Other directories").fill("~/other")
    page.get_by_role("textbox", name="Variables").fill("WOOD")
    prompt(page).fill("Sand the bench " + script(bash("printenv WOOD")))
    prompt(page).press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("NAME=value")
    page.get_by_role("textbox", name="Variables").fill('# Pasted\nexport WOOD="oak=ash"')
    prompt(page).press("Enter")
    expect(thread(page)).to_contain_text('RESULT ["oak=ash"]')
    (run,) = service.json("ls")
    assert (run["effort"], run["mode"], run["extra_folders"]) == ("low", "acceptEdits", [str(other)])
    assert "sand-the-bench" in run["worktree"]
    assert "oak=ash" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")

    page.goto(service.url)
    remembered = ["Claude Code", "Sonnet", "Low effort", "Edits", "No sandbox", "New worktree"]
    expect(faces(page)).to_have_text([*remembered, "From main"])
    expect(prompt(page)).to_be_focused()
    expect(prompt(page)).to_have_value("")
    folder.fill(run["cwd"])
    expect(page.locator(".latest .what").first).to_contain_text("Sand the bench")
    expect(faces(page)).to_have_text([*remembered, f"From {run['worktree']}"])
    # In one task, so that Enter comes before the service has described the folder.
    prompt(page).fill("elsewhere")
    folder.evaluate("""async (field) => {
        field.value = "~/other";
        field.dispatchEvent(new Event("input"));
        await null;
        field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
    }""")
    expect(thread(page)).to_contain_text("echo: elsewhere")
    second = service.json("ls")[1]
    assert (second["cwd"], second["mode"], second["effort"]) == (str(other), "default", None)


@pytest.mark.new_service
def test_what_was_written_outlasts_a_refusal_a_reload_and_consent_and_is_sent_once(service, tab, visit):
    service.settings({"hooks": hook("Stop", "true")}, service.project)
    repository(service, {"a.txt": "one\n"})
    page = visit()
    page.get_by_role("textbox", name="Folder").fill("~/nowhere")
    prompt(page).fill("Plane the top")
    attach(page, "cuts.csv")
    prompt(page).press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("does not exist")
    page.get_by_role("textbox", name="Folder").fill("~/project")
    pick(page, Model="Opus", **{"Work in": "A worktree on a branch that I name"})
    page.get_by_role("textbox", name="Branch").fill("my-branch")
    page.reload()
    expect(prompt(page)).to_have_value("Plane the top")
    expect(faces(page)).to_contain_text(["Opus", "Worktree on"])
    button(page, "Start").click()
    button(page, "Cancel").click()
    prompt(page).press("Enter")
    button(page, "Trust and open").click()
    expect(thread(page)).to_contain_text("echo: Plane the top")
    attached = page.locator(".prompt .attached-file")
    expect(attached).to_have_text("cuts.csv")
    assert Path(attached.get_attribute("title")).read_text() == "1,2"
    (run,) = service.json("ls", "--all")
    assert run["worktree"] == "my-branch"
    assert [item["kind"] for item in tab.call("show", run=run["run"])["thread"]].count("prompt") == 1


def test_a_refusal_is_named_under_the_button_and_the_path_is_kept(instance, visit):
    instance.start("--max-sessions", 1)
    page = visit()
    for folder, reason in (
        ("", "Type or paste"),
        ("~/nowhere", "The folder ~/nowhere does not exist."),
        (instance.log, f"{instance.log} is a file"),
    ):
        open_folder(page, folder)
        expect(page.get_by_role("alert")).to_contain_text(reason)
        expect(page.get_by_role("textbox", name="Folder")).to_have_value(str(folder))
    instance.run("open", instance.project)
    open_folder(page, "~/project")
    expect(page.get_by_role("alert")).to_contain_text("The limit of 1 live run is reached")


def test_a_folders_hooks_are_shown_before_it_opens(service, visit):
    service.settings({"hooks": hook("Stop", "./ship.sh")}, service.project)
    page = visit()
    open_folder(page, service.project)
    expect(page.get_by_role("dialog")).to_contain_text("Stop hook: ./ship.sh")
    page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    assert service.json("ls") == []
    button(page, "Open").click()
    button(page, "Trust and open").click()
    expect(box(page)).to_be_focused()


def store_session(instance, cwd, title, minute):
    rows = [transcripts.user("u", None, title, cwd=str(cwd))]
    path = transcripts.store(instance, rows, f"session-{minute}", re.sub(r"[^a-zA-Z0-9]", "-", str(cwd)))
    os.utime(path, (60 * minute, 60 * minute))


def test_the_three_latest_projects_that_exist_are_offered_each_with_its_own_five_latest_sessions(
    service, visit
):
    # The transcripts of these two share a folder.
    ours, twin = service.folder("my_app é"), service.folder("my.app è")
    places = [service.folder("old"), service.folder("third"), *[ours] * 6, twin, service.home / "gone"]
    for minute, place in enumerate(places):
        store_session(service, place, f"Work {minute}", minute)
    page = visit()
    recent = page.get_by_role("group", name="Recent").get_by_role("button")
    expect(recent).to_have_text(["my.app è", "my_app é", "third"])
    recent.nth(1).click()
    expect(page.get_by_role("textbox", name="Folder")).to_have_value("~/my_app é")
    expect(page.locator(".latest .what")).to_have_text([f"Work {n}" for n in (7, 6, 5, 4, 3)])


def test_a_session_resumes_in_place_with_its_thread_and_panels_filled_at_once(service, tab, run, visit):
    before = tab.turn(run, "Plan: " + script(tool("TaskCreate", subject="Sand it", description="Finely")))
    tab.call("stop", run=run)
    page = visit()
    button(page.get_by_role("group", name="Recent"), "project").click()
    page.locator(".latest").get_by_role("button", name="Plan:").click()
    expect(bar(page)).to_contain_text("resumed")
    expect(thread(page)).to_contain_text("RESULT")
    expect(page.get_by_role("tabpanel", name="Tasks")).to_contain_text("Sand it")
    expect(page.get_by_role("tabpanel", name="Context")).to_contain_text(re.compile(r"tokens.*\$\d"))
    expect(panel_tab(page, "Background")).to_have_count(0)
    (live,) = service.json("ls")
    assert (live["run"], live["session"], live["cli_pid"]) == (run, before["run"]["session"], None)


def test_the_chips_are_preset_from_the_settings_say_from_where_and_decide_the_run(service, visit):
    service.settings({"model": "sonnet", "permissions": {"defaultMode": "bypassPermissions"}})
    service.settings({"permissions": {"defaultMode": "plan"}}, service.project)
    page = visit()
    expect(faces(page)).to_have_text(["Claude Code", "Settings: sonnet", "Effort", "Ask", "No sandbox"])
    expect(page.get_by_text("In place of bypassPermissions, from your user settings")).to_be_visible()
    page.get_by_role("textbox", name="Folder").fill("~/project")
    expect(faces(page)).to_have_text(["Claude Code", "Settings: sonnet", "Effort", "Plan", "No sandbox"])
    expect(page.get_by_text("From this project's settings")).to_be_visible()
    expect(page.locator(".choices :is(select, option, button):not([title])")).to_have_count(0)
    pick(page, Model="Haiku", Mode="Edits")
    prompt(page).fill("hello")
    attach(page, "cuts.csv")
    button(page, "Open").click()
    expect(box(page)).to_have_value("hello")
    expect(page.get_by_role("list", name="Attachments")).to_contain_text("cuts.csv")
    box(page).press("Enter")
    expect(thread(page)).to_contain_text("echo: hello")
    (run,) = service.json("ls")
    assert (run["mode"], "haiku" in run["model"]) == ("acceptEdits", True)


def test_with_no_system_dialog_the_page_browses_from_beside_the_latest_project(service, visit):
    store_session(service, service.folder("code/first"), "Work", 1)
    service.folder("code/second/<b>inner")
    page = visit()
    button(page, "Browse…").click()
    dialog = page.get_by_role("dialog")
    expect(dialog.get_by_role("listitem")).to_have_text(["Parent folder", "first", "second"])
    button(dialog, "second").click()
    button(dialog, "<b>inner").press("Enter")
    expect(dialog).to_contain_text("No folder inside")
    button(dialog, "Choose this folder").click()
    expect(page.get_by_role("textbox", name="Folder")).to_have_value("~/code/second/<b>inner")
    expect(prompt(page)).to_be_focused()


def test_the_system_dialog_starts_at_the_chosen_folder_and_the_page_can_take_its_place(instance, visit):
    zenity = executable(
        instance.home / "bin/zenity", f'echo $$ "$@" > ~/asked; {gate("~/picked")}; cat ~/picked'
    )
    instance.env |= {"PATH": f"{zenity.parent}:{instance.env['PATH']}", "DISPLAY": "none"}
    instance.start()
    page, asked = visit(), instance.home / "asked"
    page.get_by_role("textbox", name="Folder").fill("~/project")
    button(page, "Browse…").click()
    expect(page.get_by_role("alert")).to_contain_text("may be behind this window")
    until(lambda: asked.exists() and f"--filename={instance.project}/" in asked.read_text())
    button(page, "Choose here instead").click()
    expect(page.get_by_role("dialog")).to_contain_text("~/project")
    until(lambda: not psutil.pid_exists(int(asked.read_text().split()[0])))
    button(page, "Cancel").click()
    (instance.home / "picked").write_text(f"{instance.home}/bin\n")
    button(page, "Browse…").click()
    expect(page.get_by_role("textbox", name="Folder")).to_have_value("~/bin")
