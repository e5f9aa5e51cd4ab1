import re

from playwright.sync_api import expect

from tests.support.page import bar, box, button, say, thread
from tests.support.scripts import agent, bash, question, script, tool, write
from tests.support.tab import tools
from tests.support.terminal import plan_file


def test_the_command_is_whole_on_a_phone_with_hidden_characters_made_visible(visit, tab, run):
    page = visit(f"/?run={run}", phone=True)
    tab.send(run, script(bash(f"touch {'long-' * 80}end a\u202eb\u200bc\u00a0d")))
    target = page.locator(".request .target")
    expect(target).to_have_text(f"touch {'long-' * 80}end aU+202EbU+200BcU+00A0d")
    assert target.evaluate("it => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_text("Raw call").click()
    expect(page.locator(".request pre")).to_contain_text('"tool": "Bash"')
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"^\s*0:(?!0[01])\d\d$"))


def test_an_edit_shows_its_diff_and_a_denial_carries_its_reason(service, page, tab, run):
    file = service.project / "a"
    file.write_text("one\ntwo\n")
    edit = tool("Edit", file_path=str(file), old_string="one\ntwo", new_string="one\n2")
    say(page, script(tool("Read", file_path=str(file)), edit))
    expect(page.locator(".request .diff > div")).to_have_text([" one", "-two", "+2"])
    page.get_by_role("textbox", name="Reason").fill("Spell it out")
    button(page, "Deny").click()
    expect(thread(page)).to_contain_text("They said: Spell it out")
    expect(page.locator(".tool .progress").last).to_have_text("not run")
    assert file.read_text() == "one\ntwo\n"


def test_always_allow_says_what_it_does_and_is_absent_with_nothing_to_do(service, page):
    say(page, script(bash("touch $(echo a)"), bash("touch b"), write(service.project / "c")))
    always, card = button(page, re.compile("^Always allow…")), page.locator(".request")
    expect(card).to_contain_text("echo a")
    expect(always).to_have_count(0)
    button(page, "Allow").click()
    expect(always).to_have_accessible_description(
        re.compile(r"stop asking for Bash\(touch b \*\) in this project")
    )
    always.click()
    expect(always).to_contain_text("switch to Edits mode")
    expect(button(page, "Ask")).to_have_attribute("aria-pressed", "true")
    always.click()
    expect(button(page, "Edits")).to_have_attribute("aria-pressed", "true")


def test_a_double_click_or_a_stray_key_never_answers_the_next_card(service, page, tab, run):
    say(page, script({"tools": [write(service.project / name) for name in "abc"]}))
    button(page, "Allow").dblclick(delay=150)
    expect(page.locator(".request .target")).to_have_text(str(service.project / "b"))
    expect(button(page, "Allow")).to_be_enabled()
    button(page, "Allow").press("Enter")
    expect(page.locator(".request .target")).to_have_text(str(service.project / "c"))
    expect(button(page, "Allow")).to_be_enabled()
    for key in ("Enter", "Space", "y", "1"):
        page.keyboard.press(key)
    button(page, "Deny").click()
    assert [call["failed"] for call in tools(tab.wait(run, lambda state: state["last_turn"]))] == [
        False,
        False,
        True,
    ]


def test_several_cards_show_and_a_subagents_says_whose_it_is(service, page):
    say(page, script(agent(bash("touch theirs"), description="Tidy up"), write(service.project / "ours")))
    expect(button(page, "Allow")).to_have_count(2)
    expect(page.get_by_role("region", name="Run this command?")).to_contain_text("Subagent: Tidy up")


def test_with_a_phones_keyboard_up_the_box_and_the_buttons_can_be_reached(service, visit, tab, run):
    page = visit(f"/?run={run}", phone=True, viewport={"width": 390, "height": 400})
    tab.send(run, script(write(service.project / "a", "line\n" * 200)))
    expect(page.locator(".request .target")).to_be_in_viewport()
    expect(box(page)).to_be_in_viewport(ratio=1)
    box(page).press("Enter")
    expect(box(page)).to_have_value("\n")
    button(page, "Allow").tap()
    expect(bar(page)).to_contain_text("Done")


def test_questions_go_step_by_step_and_closing_the_dialog_loses_nothing(page):
    wood = question("Which wood?", "Wood", "Oak", "Ash")
    wood["options"][0]["preview"] = "+--+\n|  |"
    several = question("Which tools?", "Tools", "Saw", "Plane", several=True)
    say(page, script(tool("AskUserQuestion", questions=[wood, several])))
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("About Oak+--+")
    expect(button(page, "Next")).to_be_disabled()
    page.get_by_role("radio", name="Ash").check()
    button(page, "Next").click()
    page.get_by_role("checkbox", name="Plane").check()
    page.keyboard.press("Escape")
    expect(dialog).to_have_count(0)
    button(page, "Answer").click()
    expect(page.get_by_role("checkbox", name="Plane")).to_be_checked()
    button(page, "Back").click()
    expect(page.get_by_role("radio", name="Ash")).to_be_checked()
    button(page, "Next").click()
    page.get_by_role("textbox", name="Something else").fill("Rasp")
    button(page, "Submit").click()
    expect(thread(page)).to_contain_text(re.compile(r"Which wood\?\W+Ash\W+Which tools\?\W+Plane, Rasp"))


def test_one_question_has_no_steps(page):
    say(page, script(tool("AskUserQuestion", questions=[question("Which wood?", "Wood", "Oak", "Ash")])))
    dialog = page.get_by_role("dialog", name="Wood")
    expect(button(dialog, "Submit")).to_be_disabled()
    expect(dialog.get_by_role("list", name="Steps")).to_have_count(0)
    dialog.get_by_role("textbox", name="Something else").fill("Beech")
    button(dialog, "Submit").click()
    expect(page.locator(".answers .given")).to_have_text("Beech")


def test_a_plan_is_rendered_sent_back_with_feedback_then_approved_into_a_mode(service, page):
    button(page, "Plan").click()
    say(page, "hello")
    expect(thread(page)).to_contain_text("echo: hello")
    file = plan_file(service)
    say(
        page,
        script(write(file, "# Bench\n\n1. **Saw** the legs"), tool("ExitPlanMode"), tool("ExitPlanMode")),
    )
    plan = page.get_by_role("region", name="Go ahead with this plan?")
    expect(plan.get_by_role("listitem").locator("strong")).to_have_text("Saw")
    plan.get_by_role("textbox", name="Feedback").fill("Measure first")
    button(plan, "Send back").click()
    expect(page.locator(".progress.denied")).to_be_visible()
    expect(button(plan, "Approve")).to_be_enabled()
    assert "Measure first" in str(service.requests[-1])
    button(plan, "Edits").click()
    button(plan, "Approve").click()
    expect(button(bar(page), "Edits")).to_have_attribute("aria-pressed", "true")


def test_a_question_waits_for_someone_who_is_writing_and_their_choices_survive_a_reload(page, tab, run):
    box(page).fill("and also")
    tab.send(run, script(tool("AskUserQuestion", questions=[question("Which wood?", "Wood", "Oak", "Ash")])))
    expect(button(page, "Answer")).to_be_visible()
    page.keyboard.type(" this")
    expect(box(page)).to_have_value("and also this")
    box(page).fill("")
    button(page, "Answer").click()
    page.get_by_role("textbox", name="Something else").fill("Beech")
    page.reload()
    expect(page.get_by_role("textbox", name="Something else")).to_have_value("Beech")


def test_a_reason_typed_beside_an_approval_goes_to_the_message_box(service, page):
    say(page, script(write(service.project / "a")))
    page.get_by_role("textbox", name="Reason").fill("but keep it short")
    button(page, "Allow").click()
    expect(box(page)).to_have_value("but keep it short")
