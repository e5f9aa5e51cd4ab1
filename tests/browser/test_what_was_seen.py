"""An answer, an interrupt and an edit apply to what the person saw."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import meanwhile
from tests.support.line import Line
from tests.support.page import bar, box, button, say, thread
from tests.support.scripts import ENDLESS, bash, script, write
from tests.support.tab import texts


def editor(page):
    return page.get_by_role("textbox", name="Queued text")


def editor_id(page, run):
    return page.evaluate("run => JSON.parse(localStorage['etabli.1.queueEdit.' + run]).editor", run)


def queue(page):
    return page.get_by_role("list", name="Queue")


def test_a_card_says_that_its_file_changed_and_keeps_the_reason_being_typed(service, page, visit):
    file, inbox = service.project / "NOTES.md", visit()
    say(page, script(write(file)))
    for each in (page, inbox):
        each.get_by_role("textbox", name="Reason").fill("Not")
    file.write_text("mine\n")
    for each in (page, inbox):
        card = each.get_by_role("region", name="Overwrite this file?")
        expect(card).to_contain_text("The file has changed")
        each.keyboard.type(" there")
        expect(card.get_by_role("textbox", name="Reason")).to_have_value("Not there")
    button(page, "Deny").click()
    expect(thread(page)).to_contain_text("They said: Not there")
    expect(box(page)).to_have_value("")
    assert file.read_text() == "mine\n"


def test_an_approval_given_offline_is_asked_again_if_the_file_changed(service, page):
    file, line = service.project / "NOTES.md", Line(page)
    say(page, script(write(file)))
    expect(button(page, "Allow")).to_be_enabled()
    line.cut()
    button(page, "Allow").click()
    file.write_text("mine\n")
    line.mend()
    notice = page.get_by_text(f"“Allow”, given offline for “{file}”, was not applied")
    expect(notice).to_be_visible()
    assert file.read_text() == "mine\n"
    button(page, "Allow").click()
    expect(notice).to_have_count(0)
    expect(bar(page)).to_contain_text("Done")
    assert file.read_text() == "written\n"


def test_an_interrupt_names_its_turn_and_a_second_click_spares_the_next(page, tab, run):
    line = Line(page)
    first, second = (tab.send(run, script(bash(f"touch {name}"))) for name in "ab")
    expect(page.locator(".request .target")).to_have_text("touch a")
    button(page, "Interrupt").hover()
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".request .target")).to_have_text("touch b")
    expect(button(page, "Interrupt")).to_be_enabled()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    button(page, "Allow").click()
    expect(bar(page)).to_contain_text("Done")
    assert [each["turn"] for each in line.sent if each["type"] == "interrupt"] == [first]
    assert tab.finish(run, second)["last_turn"]["result"] == "done"


def test_a_queued_message_waits_while_it_is_edited(page, visit, tab, run):
    say(page, script(ENDLESS))
    say(page, "delete the tables")
    expect(queue(page)).to_contain_text("delete the tables")
    button(page, "Edit").click()
    editor(page).fill("list the tables")
    other = visit(f"/?run={run}")
    expect(queue(other)).to_contain_text("being edited")
    button(other, "Interrupt").click()
    expect(bar(page)).to_contain_text("Interrupted")
    say(other, "behind it")
    expect(queue(page)).to_contain_text("behind it")
    held_until = tab.state(run)["queue"][0]["held_until"]
    page.reload()
    tab.wait(run, lambda state: state["queue"][0]["held_until"] > held_until)
    expect(queue(page)).to_contain_text("It waits while you edit")
    editor(page).press("Enter")
    expect(thread(page)).to_contain_text("echo: behind it")
    assert texts(tab.state(run), "prompt")[1:] == ["list the tables", "behind it"]


def test_typing_renews_a_hold_and_cancelling_ends_it_even_offline(page, tab, run):
    line = Line(page)
    tab.send(run, script(bash("touch a")))
    tab.request(run)
    prompt = tab.send(run, "as it was")
    button(page, "Edit").click()
    expect(editor(page)).to_be_focused()
    meanwhile(page, lambda: tab.state(run)["queue"][0]["held_until"])
    tab.call("release", run=run, prompt=prompt, editor=editor_id(page, run))
    expect(queue(page)).to_contain_text("It is not held back")
    page.keyboard.type("?")
    expect(queue(page)).to_contain_text("It waits while you edit")
    tab.answer(run, "deny")
    expect(bar(page)).to_contain_text("Done")
    line.cut()
    button(page, "Cancel").click()
    line.mend()
    expect(thread(page)).to_contain_text("echo: as it was")


def test_an_edit_outlives_its_hold(page, tab, run):
    tab.send(run, script(bash("touch a")))
    tab.request(run)
    prompt = tab.send(run, "as it was")
    button(page, "Edit").click()
    editor(page).fill("as I meant it")
    tab.wait(run, lambda state: state["queue"][0]["held_until"])
    tab.call("release", run=run, prompt=prompt, editor=editor_id(page, run))
    expect(queue(page)).to_contain_text("It is not held back")
    tab.answer(run, "deny")
    expect(queue(page)).to_contain_text("has left the queue without this edit")
    button(page, "Save").click()
    expect(box(page)).to_have_value("as I meant it")
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.mark.parametrize("ending", ["Cancel", "Save"])
def test_a_message_waits_for_the_last_of_its_editors(page, visit, tab, run, ending):
    tab.send(run, script(bash("touch a")))
    tab.request(run)
    tab.send(run, "delete the tables")
    phone = visit(f"/?run={run}", phone=True)
    for each in (page, phone):
        button(each, "Edit").click()
    editor(page).fill("list the tables")
    tab.answer(run, "deny")
    expect(bar(phone)).to_contain_text("Done")
    expect(button(phone, "Save")).to_contain_class("primary")
    button(phone, ending).click()
    box(phone).fill("behind it")
    button(phone, "Send").click()
    expect(queue(page)).to_contain_text("behind it")
    expect(queue(phone)).to_contain_text("being edited")
    button(page, "Save").click()
    expect(thread(page)).to_contain_text("echo: behind it")
    assert texts(tab.state(run), "prompt")[1:] == ["list the tables", "behind it"]


def test_a_card_names_the_file_that_a_link_leads_to(service, page, tab, run):
    file, target = service.project / "N.md", service.home / ".bashrc"
    target.write_text("alias ll=ls\n")
    say(page, script(write(file)))
    assert tab.request(run)["leads_to"] is None
    file.symlink_to(target)
    expect(page.locator(".request")).to_contain_text(f"The file that would be written is {target}")
