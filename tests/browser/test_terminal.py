import signal

from playwright.sync_api import expect

from tests.browser.steps import meanwhile
from tests.support.axe import audit
from tests.support.git import repository
from tests.support.page import button, say, thread
from tests.support.scripts import question, script, tool, write
from tests.support.terminal import open_terminal


def rows(page):
    return page.locator(".xterm-rows")


def test_from_the_form_to_a_terminal_in_a_worktree_and_out_of_both(service, tab, visit):
    repository(service, {"a": "one"})
    page = visit()
    page.get_by_role("textbox", name="Folder").fill(str(service.project))
    page.get_by_role("combobox", name="Agent").select_option("terminal")
    page.get_by_role("combobox", name="Work in").select_option("named")
    page.get_by_role("textbox", name="Branch").fill("try")
    page.get_by_role("textbox", name="Prompt").fill("from the box")
    button(page, "Start").click()
    expect(rows(page)).to_contain_text("Trust this repository?")
    button(page, "Allow").click()
    expect(thread(page)).to_contain_text("echo: from the box")
    expect(rows(page)).to_contain_text("manual mode on")
    page.locator(".xterm").click()
    page.keyboard.type("typed ")
    page.evaluate("""() => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", "and pasted");
        // Firefox's own ClipboardEvent would ignore the data.
        document.activeElement.dispatchEvent(Object.assign(new Event("paste"), {clipboardData}));
    }""")
    expect(rows(page)).to_contain_text("typed and pasted")
    page.keyboard.press("Enter")
    expect(thread(page)).to_contain_text("echo: typed and pasted")
    assert page.locator(".xterm-rows span[style*=color]").count() > 0
    (run,) = tab.call("list_runs")
    columns = tab.call("read_terminal", run=run["run"])["columns"]
    page.set_viewport_size({"width": 1270, "height": 800})
    meanwhile(page, lambda: tab.call("read_terminal", run=run["run"])["columns"] < columns)
    say(page, script(write("notes")))
    button(page, "Allow").click()
    expect(thread(page)).to_contain_text("RESULT")
    expect(page.locator(".bar")).to_contain_text("Done")
    page.locator(".xterm").click()
    page.keyboard.type("a draft")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("of two lines")
    button(page, "Details").click()
    button(page, "Move out of the terminal").click()
    expect(rows(page)).to_have_count(0)
    expect(page.get_by_role("textbox", name="Message")).to_have_value("a draft\nof two lines")
    expect(thread(page)).to_contain_text("echo: typed and pasted")
    service.run("stop", "--all")
    page = visit(f"/?folder={service.project}")
    page.get_by_text("1 worktree in this repository").click()
    button(page, "Remove try").click()
    expect(page.get_by_role("dialog")).to_contain_text("untracked: notes")
    button(page, "Discard and remove").click()
    expect(page.get_by_text("1 worktree in this repository")).to_have_count(0)
    assert not (service.home / "project.worktrees").exists()


def test_a_phone_has_keys_is_sent_to_an_unknown_dialog_and_outlives_the_supervisor(service, tab, visit):
    run, _ = open_terminal(service, tab)
    page = visit(f"/?run={run}", phone=True)
    expect(rows(page)).to_contain_text("manual mode on")
    audit(page, rows(page))
    button(page, "Shift+Tab").tap()
    expect(page.get_by_role("combobox", name="Permission mode")).to_have_value("acceptEdits")
    button(page, "Conversation").tap()
    tab.send(run, "/model")
    button(page, "Open the terminal").tap()
    expect(rows(page)).to_be_visible()
    expect(button(page, "Allow")).to_have_count(0)
    service.signal(signal.SIGKILL)
    expect(page.get_by_text("Offline")).to_be_visible()
    service.start()
    expect(page.get_by_text("Offline")).to_be_hidden()
    expect(rows(page)).to_contain_text("Haiku")
    button(page, "Escape").tap()
    expect(button(page, "Open the terminal")).to_have_count(0)
    expect(rows(page)).to_contain_text("accept edits on")


def test_a_question_leaves_the_keyboard_to_the_terminal_that_has_it(service, tab, visit):
    run, _ = open_terminal(service, tab)
    page = visit(f"/?run={run}")
    expect(rows(page)).to_contain_text("manual mode on")
    page.locator(".xterm").click()
    tab.send(run, script(tool("AskUserQuestion", questions=[question("Which wood?", "Wood", "Oak", "Ash")])))
    expect(page.locator(".reminder")).to_be_visible()
    expect(page.locator(".xterm textarea")).to_be_focused()
    expect(page.get_by_role("dialog")).to_have_count(0)
