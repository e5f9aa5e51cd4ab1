"""The page while a machine's link is cut, and the ways to a remote run."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.steps import garble
from tests.support.axe import audit
from tests.support.page import bar, box, button, inbox, row, say, thread
from tests.support.scripts import script, write
from tests.support.tab import texts


@pytest.fixture
def desk(service, machine):
    machine.instance.start()
    return machine.join(service)


def spoil_snapshot(event):
    if event["type"] == "snapshot":
        event["state"]["requests"] = [None]


def test_what_is_said_during_a_cut_arrives_once_with_the_tab_closed_or_is_too_late(service, desk, visit):
    far, file = desk.instance.tab(), desk.instance.project / "notes.txt"
    run, first = far.open(desk.instance.project), script(write(file))
    far.call("set_title", run=run, title="Far work")
    far.send(run, first)
    page = visit()
    expect(page.get_by_role("heading", name="project desk")).to_be_visible()
    expect(inbox(page).get_by_role("region", name="Write this file?")).to_contain_text(str(file))

    desk.cut()
    expect(row(page, "Far work")).to_contain_text(re.compile(r"Out of reach since \d.* Waiting for you"))
    button(page, "Deny").click()
    expect(inbox(page)).to_contain_text("“Deny” is kept")
    button(page, "Take it back").click()
    button(page, "Allow").click()
    expect(inbox(page)).to_contain_text("“Allow” is kept")
    row(page, "Far work").click()
    expect(page.get_by_role("region", name="Out of reach")).to_contain_text("desk: out of reach since")
    for text in ("second", "withdrawn", "third"):
        say(page, text)
    held = page.get_by_role("listitem").filter(has_text="Waits for desk")
    expect(held).to_contain_text(["second", "withdrawn", "third"])
    audit(page, held.last)
    held.nth(1).get_by_role("button").click()
    expect(box(page)).to_have_value("withdrawn")
    page.reload()
    expect(page.get_by_text("The conversation cannot be read yet")).to_be_visible()
    expect(page.get_by_text("“Allow” is kept")).to_be_visible()
    address, browser = page.url, page.context
    page.close()

    desk.mend()
    service.tab().call("reconnect_machine", name="desk")
    state = far.wait(run, lambda state: state["thread"][-1]["text"] == "echo: third")
    assert (texts(state, "prompt"), file.read_text()) == ([first, "second", "third"], "written\n")
    page = browser.new_page()
    page.goto(address)
    expect(thread(page)).to_contain_text("echo: third")
    expect(box(page)).to_have_value("withdrawn")

    say(page, script(write(file.with_name("late.txt"))))
    page.get_by_role("textbox", name="Reason").fill("Not that one")
    desk.cut()
    expect(bar(page)).to_contain_text("Out of reach")
    button(page, "Deny").click()
    expect(page.get_by_text("“Deny” is kept")).to_be_visible()
    (request,) = far.wait(run, lambda state: state["requests"])["requests"]
    far.call("answer", run=run, request=request["id"], decision="allow")
    desk.mend()
    button(page, "Try now").click()
    expect(page.get_by_role("region", name="Out of reach")).to_have_count(0)
    expect(box(page)).to_have_value("Not that one")
    phone = visit(phone=True)
    notice = phone.get_by_role("complementary", name="Service")
    expect(notice).to_contain_text(re.compile("“Deny”.*came too late.*Far workNot that one"))
    button(notice, "Dismiss").tap()
    expect(page.get_by_text("came too late")).to_have_count(0)


def test_a_remote_run_is_found_from_a_bare_address_replayed_rewound_and_archived(service, desk, visit):
    far = desk.instance.tab()
    run = far.open(desk.instance.project)
    far.turn(run, "walnut")
    far.turn(run, "rowan")
    page, sockets = visit("/new"), []
    page.on("websocket", lambda socket: sockets.append(socket.url))
    page.reload()
    row(page, "walnut").hover()
    assert [url for url in sockets if "/machines/" in url] == []
    button(page, "Archive").click()
    expect(row(page, "walnut")).to_have_count(0)

    page.goto(f"{service.url}/?run={run}")
    expect(bar(page)).to_contain_text(re.compile("archived.*desk", re.IGNORECASE))
    expect(page).to_have_url(re.compile("machine=desk"))
    bar(page).get_by_role("link", name="Replay").click()
    expect(thread(page)).to_contain_text("echo: rowan")
    button(page, "Fork or rewind from here").last.click()
    button(page, "Fork").click()
    expect(box(page)).to_have_value("rowan")
    expect(thread(page).locator(".answer")).to_have_text(["echo: walnut"])
    assert (len(far.call("list_runs")), service.tab().call("list_runs")) == (1, [])

    deceived = page.context.new_page()
    garble(deceived, "**/machines/desk/ws", spoil_snapshot)
    deceived.goto(page.url)
    expect(deceived.get_by_role("alert")).to_contain_text(
        "desk has sent something that this page cannot show"
    )
    deceived.get_by_role("link", name="New run").click()
    expect(button(deceived, "Open")).to_be_visible()

    service.tab().call("remove_machine", name="desk")
    expect(page.get_by_text("There is no machine named desk here")).to_be_visible()
