import json

from playwright.sync_api import expect

from tests.browser.steps import meanwhile
from tests.support.git import repository
from tests.support.page import box, button, panel_tab


def test_a_lookup_that_is_no_longer_shown_is_cancelled_and_can_be_asked_again(service, tab, visit):
    run = tab.open(repository(service, {"a.py": "one\n"}))
    tab.call("find_files", run=run, query="")
    helper = next(each for each in service.processes() if "etabli.workers.helpers.project" in each.command)
    page, sent = visit(), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(json.loads(frame))))
    page.goto(f"{service.url}/?run={run}")

    def cancelled():
        kinds = {command.get("id"): command["type"] for command in sent}
        return [kinds[command["command"]] for command in sent if command["type"] == "cancel"]

    helper.suspend()
    button(page, "Changes").click()
    expect(page.get_by_role("region", name="Changes")).to_contain_text("Loading")
    button(page, "Close the pane").click()
    panel_tab(page, "Resources").click()
    meanwhile(page, lambda: cancelled() and any(command["type"] == "list_resources" for command in sent))
    panel_tab(page, "Context").click()
    box(page).press_sequentially("@a")
    expect(page.locator(".menu")).to_contain_text("Loading")
    box(page).press("Escape")
    meanwhile(page, lambda: [kind for kind in cancelled() if kind != "list_servers"][2:])
    assert set(cancelled()) - {"list_servers"} == {"compare", "list_resources", "find_files"}

    helper.resume()
    box(page).fill("")
    box(page).press_sequentially("@a")
    expect(page.get_by_role("treeitem", name="a.py")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
