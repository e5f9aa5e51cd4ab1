import json
import re

import pytest
from playwright.sync_api import expect

from tests.support.axe import audit
from tests.support.git import repository
from tests.support.images import png
from tests.support.page import box, button, say, stop_anyway, thread
from tests.support.scripts import ALLOW_BASH, bash, hook, script, write
from tests.support.waiting import until


def test_comments_on_lines_go_into_the_next_message(service, tab, visit):
    project = repository(service, {"a.py": "one\ntwo\n", "old": "x\n"})
    (project / "old").write_text("mine\n")
    page = visit(f"/?run={tab.open(project)}")
    box(page).fill("First,")
    button(page, "Changes").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Nothing has changed")
    expect(dialog).to_contain_text("1 file already changed")
    (project / "a.py").write_text("one\n<b>2</b>\n")
    button(page, "Refresh").click()
    dialog.locator(".added").click()
    page.keyboard.type("Spell it out\n")
    expect(dialog.locator(".comment")).to_have_text("Spell it out")
    audit(page, dialog)
    dialog.locator(".removed").click()
    page.keyboard.type("This was fine")
    page.keyboard.press("Escape")
    expected = (
        "First,\n\na.py, line 2:\n> <b>2</b>\nSpell it out\n\na.py, removed line 2:\n> two\nThis was fine"
    )
    expect(box(page)).to_have_value(expected)
    box(page).press("Enter")
    expect(thread(page).locator(".answer")).to_contain_text("This was fine")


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
    expect(dialog.locator(".target")).to_have_text("a")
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


@pytest.mark.parametrize("way", ["rewind", "move"])
def test_hooks_gained_during_a_run_need_consent_before_it_starts_again(service, tab, visit, way):
    run, file = tab.open(service.project, mode="acceptEdits"), service.project / "a"
    tab.turn(run, "walnut")
    tab.turn(run, script(write(file)))
    settings = {"hooks": hook("SessionStart", "touch hook-ran")}
    (service.folder("project/.claude") / "settings.json").write_text(json.dumps(settings))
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
