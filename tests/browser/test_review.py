import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import open_changes
from tests.support.axe import audit
from tests.support.images import png
from tests.support.page import box, button, say, stop_anyway, thread
from tests.support.scripts import ALLOW_BASH, bash, hook, script, write
from tests.support.waiting import until


def test_a_rewind_shows_what_it_restores_and_what_it_cannot_and_replay_forks(service, tab, visit):
    service.settings(ALLOW_BASH)
    run, file = tab.open(service.project, mode="acceptEdits"), service.project / "a"
    tab.turn(run, "walnut", images=[tab.upload(png(8, 8))])
    second = script(write(file), bash("touch b"))
    session = tab.turn(run, second)["run"]["session"]
    page = visit(f"/?run={run}")
    button(page, "Fork or rewind from here").last.click()
    dialog = page.get_by_role("dialog")
    page.get_by_role("radio", name="Both").check()
    expect(dialog.get_by_role("checkbox", name="a", exact=True)).to_be_checked()
    expect(dialog).to_contain_text("What shell commands and subagents did is otherwise not undone")
    dialog.get_by_text("1 shell command since").click()
    expect(dialog).to_contain_text("$ touch b")
    button(page, "Restore and rewind").click()
    expect(box(page)).to_have_value(second)
    expect(thread(page).locator(".prompt")).to_contain_text(["walnut"])
    expect(page.locator(".bar .tag", has_text="rewound")).to_be_visible()
    assert not file.exists()
    # Stopped before its first message, it resumes as it was cut.
    stop_anyway(page)
    button(page, "Resume").click()
    say(page, "rowan")
    expect(thread(page).locator(".answer")).to_have_text(["echo: walnut [1 images]", "echo: rowan"])

    page.goto(f"{service.url}/replay/{session}")
    expect(thread(page).locator(".prompt")).to_have_count(2)
    button(page, "Fork or rewind from here").first.click()
    button(page, "Fork").click()
    expect(box(page)).to_have_value("walnut")
    expect(page.locator(".composer img")).to_have_count(1)
    assert len(tab.call("list_runs")) == 2


def test_a_restore_leaves_out_the_persons_own_edits_unless_told_and_can_be_undone(service, tab, visit):
    run = tab.open(service.project, mode="acceptEdits")
    code, notes = service.project / "code.py", service.project / "notes.md"
    tab.turn(run, script(write(code), write(notes)))
    notes.write_text("by hand\n")
    page = visit(f"/?run={run}", phone=True)
    dialog = page.get_by_role("dialog")

    def offer():
        button(page, "Fork or rewind from here").click()
        page.get_by_role("radio", name=re.compile("^Restore the files")).check()

    offer()
    expect(dialog.get_by_role("checkbox", name="code.py")).to_be_checked()
    mine = dialog.get_by_role("checkbox", name="notes.md has your edits")
    expect(mine).not_to_be_checked()
    audit(page, mine)
    button(dialog, "Restore").click()
    expect(dialog).to_contain_text("Left as they were:notes.md")
    assert (code.exists(), notes.read_text()) == (False, "by hand\n")
    tab.row(run, added=1)
    button(dialog, "Undo").click()
    expect(dialog).to_have_count(0)
    assert code.read_text() == "written\n"
    tab.row(run, added=2)

    offer()
    mine.check()
    button(dialog, "Restore").click()
    expect(dialog).to_contain_text("2 files put back")
    assert not notes.exists()
    page.reload()
    open_changes(page)
    button(page, "Reverts and restores").click()
    button(dialog, "Undo").click()
    expect(dialog).to_contain_text("There is nothing to undo")
    assert notes.read_text() == "by hand\n"


@pytest.mark.parametrize("way", ["rewind", "move"])
def test_hooks_gained_during_a_run_need_consent_before_it_starts_again(service, tab, visit, way):
    run, file = tab.open(service.project, mode="acceptEdits"), service.project / "a"
    tab.turn(run, "walnut")
    tab.turn(run, script(write(file)))
    service.settings({"hooks": hook("SessionStart", "touch hook-ran")}, service.project)
    page = visit(f"/?run={run}")
    if way == "rewind":
        button(page, "Fork or rewind from here").last.click()
        page.get_by_role("radio", name="Both").check()
    start_again = button(page, "Restore and rewind" if way == "rewind" else "Move to the terminal")
    consent = page.get_by_role("dialog").filter(has_text="touch hook-ran").last
    start_again.click()
    button(consent, "Cancel").click()
    if way == "rewind":
        said = page.get_by_role("dialog").get_by_role("alert")
        expect(said).to_contain_text("restored, but the conversation was not rewound")
        assert not file.exists()
    assert [each["run"] for each in tab.call("list_runs")] == [run]
    assert not (service.project / "hook-ran").exists()
    start_again.click()
    consent.locator(".primary").click()
    expect(page).not_to_have_url(re.compile(run))
    (successor,) = tab.call("list_runs")
    if way == "rewind":
        tab.turn(tab.watch(successor["run"]), "rowan")
    until((service.project / "hook-ran").exists)
