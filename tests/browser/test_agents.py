"""The page with other agents than Claude Code: the real Codex, and a fake one for the rarer cases."""

import re

from playwright.sync_api import expect

from tests.browser.steps import faces, pick, prompt
from tests.support import fake_agent
from tests.support.axe import audit
from tests.support.images import png
from tests.support.page import bar, box, button, card, go_to, inbox, panel_tab, row, say, thread
from tests.support.scripts import bash, script, tool

_PATCH = """*** Begin Patch
*** Delete File: old.txt
*** Update File: cart.py
@@
-total = price
+total = price * quantity
*** End Patch"""


def options(page, name):
    return page.get_by_role("combobox", name=name, exact=True).get_by_role("option")


def attach_picture(page):
    picture = {"name": "a.png", "mimeType": "image/png", "buffer": png(9, 9)}
    page.locator("input[type=file]").set_input_files(picture)


def test_codex_is_chosen_asks_on_the_same_cards_and_offers_nothing_that_it_lacks(agents, service, visit):
    (service.project / "cart.py").write_text("total = price\n")
    (service.project / "old.txt").write_text("stale\n")
    page = visit()
    page.get_by_role("textbox", name="Folder").fill("~/project")
    pick(page, Model="Opus", Mode="Auto", Agent="Codex")
    expect(faces(page)).to_have_text(["Codex", "Default model", "Effort", "Ask"])
    todos = tool("TodoWrite", todos=[{"content": "Count quantities", "status": "in_progress"}])
    steps = todos, bash("touch made"), tool("apply_patch", free_text=_PATCH), {"text": "All done"}
    prompt(page).fill("Mend the cart " + script(*steps))
    button(page, "Start").click()

    expect(page.get_by_role("region", name="Run this command?").locator(".target")).to_have_text("touch made")
    expect(page.locator(".tasks").last).to_contain_text("Count quantities")
    expect(page.locator(".callout")).to_contain_text("Codex asks first, except for commands in its read-only")
    assert not (service.project / "made").exists()
    button(page, "Allow").click()
    patch = page.get_by_role("region", name="Change these 2 files?")
    expect(patch.locator(".patched", has_text="old.txt")).to_contain_text("deleted")
    expect(patch.locator(".diff > .added")).to_have_text("+total = price * quantity")
    expect(row(page, "Mend the cart")).to_contain_text("Patch: cart.py, old.txt")
    audit(page, patch)
    button(page, "Allow").click()
    expect(thread(page)).to_contain_text("All done")
    expect(card(page, "Patch").locator(".diff > .added")).to_have_text("+total = price * quantity")
    assert sorted(each.name for each in service.project.iterdir()) == ["cart.py", "made"]

    attach_picture(page)
    expect(page.get_by_role("list", name="Attached images")).to_be_visible()
    say(page, "look")
    expect(thread(page)).to_contain_text("echo: look [1 image")
    expect(thread(page).get_by_role("button", name="Image 1")).to_be_visible()

    for named in (bar(page), row(page, "Mend the cart")):
        expect(named).to_contain_text("Codex")
    expect(box(page)).to_have_attribute("placeholder", re.compile("^Write to Codex"))
    expect(page.locator(".figures")).to_contain_text("Cost so farunknown")
    expect(page.get_by_role("button", name=re.compile("[Rr]ewind|terminal|^Auto$"))).to_have_count(0)
    expect(panel_tab(page, re.compile("Rules|Resources"))).to_have_count(0)
    assert "Claude" not in page.locator("body").inner_html()

    expect(options(page, "Model").nth(1)).to_be_attached()
    listed = options(page, "Model").all_inner_texts()
    page.get_by_role("link", name="New run").click()
    expect(faces(page).first).to_have_text("Codex")
    expect(options(page, "Model")).to_have_text(["Default model", *listed, "Another model…"])


def test_an_agent_of_ones_own_is_warned_of_and_its_own_choices_are_on_its_card(instance, visit):
    log = instance.home / "heard"
    no_images = {"initialize": {"agentCapabilities": {}}}
    fake_agent.configure(instance, "mine", log=str(log), answers=no_images)
    service, page = instance.start(), visit()
    page.get_by_role("textbox", name="Folder").fill("~/project")
    pick(page, Agent="OpenCode · not installed")
    audit(page, page.get_by_role("alert").filter(has_text="npm install -g opencode-ai"))
    pick(page, Agent="mine", Model="Another model…")
    page.get_by_role("textbox", name="Name of the model").fill("large")
    page.keyboard.press("Enter")
    expect(faces(page)).to_contain_text(["mine", "large"])
    expect(options(page, "Mode")).to_have_text(["Ask", "Edits"])
    expect(page.get_by_role("alert")).to_contain_text("cannot make mine ask")
    button(page, "Open").click()
    expect(page.locator(".thread-scroller").get_by_role("alert")).to_contain_text("cannot make mine ask")
    assert not log.exists()

    wider = {"optionId": "wide", "name": "Allow <b>all</b> of git", "kind": "allow_always"}
    never = {"optionId": "never", "name": "Never", "kind": "reject_always"}
    asked = {"toolCall": fake_agent.call("a", "git push"), "options": [never, *fake_agent.OPTIONS, wider]}
    ask = {"request": "session/request_permission", "params": {"sessionId": fake_agent.SESSION, **asked}}
    say(page, fake_agent.do(ask, ask, {"end": {"error": {"code": -32000, "message": "Who are you?"}}}))
    others = page.get_by_role("list", name="The agent\u2019s other choices").get_by_role("button")
    expect(others).to_have_text(["keeps denying Never", "keeps allowing Allow <b>all</b> of git"])
    expect(bar(page)).to_contain_text("may not ask")
    audit(page, others)
    page.get_by_role("textbox", name="Reason").fill("Not yet")
    button(page, "Deny").click()
    expect(page.get_by_role("list", name="Queue")).to_contain_text("Not yet")
    expect(thread(page)).to_contain_text('"optionId": "no"')
    page.get_by_role("link", name="Inbox").click()
    expect(inbox(page).locator(".agent-tag")).to_have_text("mine")
    expect(others.last).to_be_enabled()
    others.last.press("Enter")
    row(page, "mine").click()
    expect(thread(page)).to_contain_text('"optionId": "wide"')
    expect(thread(page)).to_contain_text("mine is not signed in")
    expect(thread(page)).to_contain_text("mine said: Who are you?")

    expect(button(page, "Attach files")).to_be_visible()
    attach_picture(page)
    expect(page.get_by_role("list", name="Attachments")).to_contain_text("a.png")
    assert service.json("ls")[0]["model"] == "large"

    go_to(page, "Schedules")
    page.get_by_role("link", name="New schedule").first.click()
    prompt(page).fill("Tidy up")
    page.get_by_role("textbox", name="Folder").fill("~/project")
    pick(page, Agent="mine", Model="Small")
    expect(page.get_by_role("alert")).to_contain_text("cannot make mine ask")
    button(page, "Create the schedule").click()
    expect(page.locator("dd .tag")).to_contain_text(["mine", "small"])
    expect(page.locator(".schedule-facts")).to_contain_text("SpentUnknown")
