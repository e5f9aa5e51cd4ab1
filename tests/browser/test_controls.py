"""The message box and the right column, as ways to direct an agent."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.support import mcp
from tests.support.axe import audit
from tests.support.line import Line
from tests.support.page import box, button, panel_tab, say, thread
from tests.support.scripts import ALLOW_BASH, bash, gate, script, tool
from tests.support.tab import texts, tools


def queue(page):
    return page.get_by_role("list", name="Queue").get_by_role("listitem")


def picker(page, name):
    return page.get_by_role("combobox", name=name)


def attach(page, name, content):
    with page.expect_file_chooser() as chooser:
        button(page, "Attach images or files").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})
    expect(page.get_by_role("list", name="Attachments")).to_contain_text(name)


def test_a_turn_is_steered_queued_behind_and_interrupted_from_the_keyboard(service, page, tab, run):
    service.settings(ALLOW_BASH)
    say(page, script(bash(gate("go"))))
    tab.wait(run, lambda state: state["turn"] and state["turn"]["tools"])
    box(page).fill("Afterwards")
    expect(button(page, "Steer")).to_be_enabled()
    button(page, "Queue").click()
    say(page, "Then right")
    box(page).fill("Left")
    box(page).press("Control+Enter")
    expect(queue(page)).to_have_text(["Leftsteers", "Afterwardsqueued", "Then rightqueued"])
    audit(page, queue(page))
    button(queue(page).last, "Steer with this message").click()
    expect(queue(page)).to_have_text(["Leftsteers", "Then rightsteers", "Afterwardsqueued"])
    tab.wait(run, lambda state: state["queue"][1]["sending"])
    (service.project / "go").touch()
    expect(thread(page)).to_contain_text("echo: Afterwards")
    taken = ["SCRIPT", re.compile("Sent during.*Left"), re.compile("Sent during.*Then right"), "Afterwards"]
    expect(page.locator(".prompt")).to_have_count(4)
    expect(page.locator(".prompt")).to_contain_text(taken)

    box(page).focus()
    for key, recalled in (("Up", "Afterwards"), ("Up", "Then right"), ("Down", "Afterwards"), ("Down", "")):
        page.keyboard.press(f"Arrow{key}")
        expect(box(page)).to_have_value(recalled)

    say(page, script(bash(gate("never"))))
    tab.wait(run, lambda state: state["turn"] and state["turn"]["tools"])
    page.keyboard.type("@")
    expect(page.locator(".menu")).to_be_visible()
    # The first closes the menu, and so does not count.
    for _ in range(2):
        page.keyboard.press("Escape")
    expect(page.get_by_text("Esc again to interrupt")).to_be_visible()
    expect(page.get_by_text("Esc again to interrupt")).to_have_count(0)
    assert tab.state(run)["turn"]
    for _ in range(2):
        page.keyboard.press("Escape")
    tab.wait(run, lambda state: state["run"]["outcome"] == "interrupted")
    expect(box(page)).to_have_value("@")

    page.get_by_role("link", name="Replay").click()
    expect(page.locator(".prompt .steered")).to_have_count(2)
    expect(page.locator(".prompt")).to_contain_text(taken)


def test_model_and_effort_show_what_was_confirmed_and_change_on_a_run_that_sleeps_on(service, page, tab, run):
    tab.turn(run, "hello")
    models = {each["value"]: each for each in tab.call("list_models", run=run)}
    expect(picker(page, "Model").get_by_role("option")).to_have_count(len(models))
    picker(page, "Model").select_option("haiku")
    face = page.locator(".choice-picker").first
    expect(face).to_have_attribute("title", f"Model in use: {models['haiku']['resolved']}")
    expect(picker(page, "Effort")).to_have_count(1 if models["haiku"]["efforts"] else 0)

    tab.call("sleep", run=run)
    page.reload()
    picker(page, "Model").click()
    page.keyboard.press("Escape")
    picker(page, "Model").select_option("sonnet")
    expect(face).to_have_attribute("title", re.compile("with your next message"))
    picker(page, "Effort").select_option("low")
    assert tab.wait(run, lambda state: state["run"]["effort"] == "low")["run"]["asleep"]
    assert service.processes(run) == []

    say(page, "again")
    expect(thread(page)).to_contain_text("echo: again")
    asked = service.requests[-1]
    assert (asked["model"], asked["output_config"]["effort"]) == (models["sonnet"]["resolved"], "low")
    expect(face).to_have_attribute("title", f"Model in use: {asked['model']}")
    expect(picker(page, "Effort")).to_have_value("low")


def test_a_new_rule_settles_the_request_it_covers_and_a_server_is_switched_off(service, tab, visit):
    mcp.install(service)
    run = tab.open(service.project)
    page = visit(f"/?run={run}")
    say(page, script(bash("touch a")))
    expect(button(page, "Allow")).to_be_visible()
    panel_tab(page, "Rules").click()
    rules, field = page.get_by_role("list", name="Allow rules"), page.get_by_role("textbox", name="New rule")
    expect(rules.get_by_role("listitem")).to_have_text(["mcp__deployer__askuser"])
    field.fill("touch it")
    field.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("as in Bash(npm test *)")
    expect(field).to_have_value("touch it")
    field.fill("Bash(touch *)")
    field.press("Enter")
    expect(thread(page)).to_contain_text("RESULT")
    assert (service.project / "a").exists()
    audit(page, rules)
    button(page, "Remove Bash(touch *)").click()
    expect(rules.get_by_role("listitem")).to_have_count(1)
    say(page, script(bash("touch b")))
    button(page, "Deny").click()

    panel_tab(page, "Resources").click()
    page.get_by_text("MCP servers").click()
    status = page.locator(".resources li .status")
    for action, shown in (("Switch off", "off"), ("Switch on", "connected"), ("Reconnect", "connected")):
        button(page.get_by_role("group", name="deployer"), action).click()
        expect(status).to_contain_text(shown)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_draft_goes_from_desk_to_phone_and_with_its_file_wakes_the_run(service, page, visit, tab, run):
    tab.turn(run, "hello")
    box(page).fill("See the log")
    tab.wait(run, lambda state: state["draft"] == "See the log")
    tab.call("sleep", run=run)
    phone = visit(f"/?run={run}", phone=True)
    expect(box(phone)).to_have_value("See the log")

    line = Line(phone)
    expect(box(phone)).to_be_visible()
    line.cut()
    box(phone).fill("From the train")
    box(page).fill("See the whole log")
    tab.wait(run, lambda state: state["draft"] == "See the whole log")
    line.mend()
    for each in (phone, page):
        expect(box(each)).to_have_value("See the whole log\n\nFrom the train")

    content = b"It failed at step 3\n" + bytes(range(256)) * 9000
    attach(phone, "build 7.log", content)
    phone.reload()
    audit(phone, phone.get_by_role("list", name="Attachments"))
    assert tab.state(run)["run"]["asleep"]
    button(phone, "Send").click()
    expect(thread(page)).to_contain_text(re.compile("echo:.*From the train"))
    expect(page.locator(".prompt").last).to_contain_text("build_7.log")
    expect(box(page)).to_have_value("")
    (path,) = re.findall("Attached file: (.+)", texts(tab.state(run), "prompt")[-1])
    assert Path(path).read_bytes() == content
    assert not Path(path).is_relative_to(service.project)


def test_a_paused_queue_says_why_keeps_its_file_asleep_and_waits_in_view_for_a_place(instance, visit):
    instance.settings(ALLOW_BASH)
    tab = instance.start("--max-sessions", 1).tab()
    run = tab.open(instance.project)
    page = visit(f"/?run={run}")
    say(page, script(bash(gate("go")), {"status": 400}))
    tab.wait(run, lambda state: state["turn"] and state["turn"]["tools"])
    attach(page, "totals.csv", b"oak,3")
    say(page, "Sum these")
    expect(queue(page)).to_contain_text(["Sum these"])
    (queued,) = tab.wait(run, lambda state: state["queue"])["queue"]
    (instance.project / "go").touch()
    expect(queue(page).first).to_contain_text("Queue paused. The last turn ended in an error.")

    tab.call("sleep", run=run)
    busy = tab.open(instance.folder("other"))
    tab.send(busy, script(bash(gate("go"))))
    button(page, "Go on").click()
    expect(page.locator(".dock")).to_contain_text(re.compile("a place"))
    expect(queue(page)).to_have_count(1)
    (instance.home / "other" / "go").touch()
    expect(thread(page)).to_contain_text("echo: Sum these")
    state = tab.turn(run, script(tool("Read", file_path=queued["text"].split("Attached file: ")[1])))
    assert (tools(state)[-1]["result"], state["decisions"]) == ("1\toak,3", [])
