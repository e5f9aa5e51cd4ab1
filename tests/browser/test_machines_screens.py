"""The Machines screen, the choice of a machine, and the screens that cover every machine."""

import re
import signal

from playwright.sync_api import expect

from tests.browser.steps import garble
from tests.support.axe import audit
from tests.support.git import git, repository
from tests.support.page import box, button, go_to, thread
from tests.support.scripts import hook
from tests.support.transcripts import assistant, store, user
from tests.support.waiting import until


def field(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def link(page, name):
    return page.get_by_role("main").get_by_role("link", name=name)


def test_a_machine_is_added_after_a_failure_then_lost_found_and_removed(service, visit, machine):
    machine.instance.start()
    page = visit("/settings")
    page.get_by_role("link", name="Machines").click()
    field(page, "Destination").fill("me@desk.test")
    page.get_by_text("More options").click()
    field(page, "ssh configuration").fill(str(machine.ssh_config))
    button(page, "Add").click()
    expect(page.get_by_role("alert")).to_contain_text("accepts none of your keys")
    audit(page, page.get_by_role("alert"))

    field(page, "Destination").fill("desk.test")
    field(page, "Destination").press("Enter")
    expect(button(page.get_by_role("alert"), "Install Établi there")).to_be_visible()
    field(page, "Program").fill(machine.instance.executable)
    field(page, "Program").press("Enter")
    expect(button(page, "Add a machine")).to_be_focused()
    desk = page.get_by_role("listitem", name="desk")
    expect(desk).to_contain_text(re.compile(r"Connected.*desk\.test · Établi .* · 0 of \d+ runs awake"))

    machine.cut()
    expect(desk).to_contain_text("Out of reach")
    audit(page, desk.locator(".callout"))
    button(desk, "Try now").click()
    machine.mend()
    expect(desk).to_contain_text("Connected")

    button(desk, "More for desk").click()
    desk.get_by_role("link", name="Settings").click()
    page.get_by_role("spinbutton").first.fill("2")
    button(page, "Save").click()
    far = machine.instance.tab()
    until(lambda: far.call("read_settings")["max_sessions"] == 2)
    assert service.tab().call("read_settings")["max_sessions"] != 2

    page.go_back()
    button(desk, "More for desk").click()
    button(desk, "Remove").click()
    button(page.get_by_role("dialog"), "Remove").click()
    expect(field(page, "Destination")).to_have_value("")
    assert service.tab().call("list_machines") == []


def test_runs_and_schedules_go_to_the_chosen_machine_or_to_any_with_room(instance, visit, machine):
    hub, far = instance.start("--max-sessions", 1), machine.instance.start()
    repository(hub, {"a": "a"})
    git(far, "clone", "-q", hub.project, ".")
    far.settings({"hooks": hook("Stop", "true")}, far.project)
    machine.join(hub)
    page = visit("/new")
    choice = page.get_by_role("combobox", name="Machine")
    field(page, "Folder").fill("~/project")
    field(page, "Prompt").fill("Plane the top")
    choice.select_option(label="Any machine with room")
    expect(page.get_by_text("Would run on desk, in ~/project.")).to_be_visible()
    audit(page, choice.locator(".."))
    button(page, "Start").click()
    expect(page.get_by_role("dialog")).to_contain_text(f"desk {far.project}")
    page.get_by_role("dialog").locator("footer .primary").click()
    expect(thread(page)).to_contain_text("echo: Plane the top")
    (first,) = far.json("ls")

    page.get_by_role("link", name="New run").first.click()
    choice.select_option("desk")
    expect(choice).to_be_focused()
    only_there = far.folder("only-there")
    field(page, "Folder").fill("~/only-there")
    field(page, "Prompt").fill("Not sent yet")
    page.reload()
    expect(choice).to_have_value("desk")
    button(page, "Open").click()
    expect(box(page)).to_have_value("Not sent yet")
    assert ([run["cwd"] for run in far.json("ls")], hub.json("ls")) == ([first["cwd"], str(only_there)], [])

    hub.tab().call("add_schedule", text="At home", cron="0 9 29 2 *", opening={"type": "open", "folder": "~"})
    go_to(page, "Schedules")
    link(page, "New schedule").click()
    field(page, "Prompt").fill("Sweep the floor")
    choice.select_option("desk")
    field(page, "Folder").fill("~/only-there")
    button(page, "Create the schedule").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Sweep the floor")
    link(page, "All schedules").click()
    rows = page.get_by_role("main").get_by_role("listitem")
    expect(rows).to_have_text([re.compile("Sweep the floor.* desk "), re.compile("At home")])
    rows.first.click()
    button(page, "Pause").click()
    expect(button(page, "Resume")).to_be_visible()
    assert [(each["text"], each["paused"]) for each in far.json("schedule", "ls")] == [
        ("Sweep the floor", True)
    ]

    # One that pauses by itself needs the person, whichever machine it is on.
    button(page, "Resume").click()
    expect(button(page, "Pause")).to_be_visible()
    only_there.rmdir()
    button(page, "Fire now").click()
    page.get_by_role("link", name="Inbox").click()
    expect(link(page, "Sweep the floor")).to_contain_text(re.compile("desk .*only-there does not exist"))

    far.run("archive", first["run"])
    page.goto(f"{hub.url}/archived")
    expect(rows).to_have_text([re.compile("Plane the top.*desk")])
    button(page, "Bring back").click()
    expect(rows).to_have_count(0)
    assert far.json("ls", "--archived") == []


def test_history_covers_every_machine_and_names_one_that_is_slow_or_lost(service, visit, machine):
    far = machine.instance.start()
    for where, text, day, tokens in ((service, "oak here", 1, 100), (far, "oak <b>there", 2, 20)):
        fields = {"cwd": "/work/bench", "timestamp": f"2026-03-0{day}T12:00:00Z"}
        answer = assistant("a", "u", "Planed", tokens=tokens, model="claude-opus-4-5", **fields)
        store(where, [user("u", None, text, **fields), answer])
    machine.join(service)

    page = visit("/usage")
    expect(button(page, "Output 120")).to_be_visible()
    by_machine = page.get_by_role("region", name="By machine").get_by_role("rowheader")
    expect(by_machine).to_have_text(["This machine", "desk"])
    audit(page, by_machine)
    go_to(page, "History")
    rows = page.get_by_role("main").get_by_role("listitem")
    expect(rows).to_have_count(2)
    rows.filter(has_text="desk").click()
    expect(rows).to_contain_text(["oak <b>there"])
    link(page, "Search").click()
    query, found = page.get_by_role("searchbox", name="Text to find"), page.get_by_role("article")
    query.fill("oak")
    expect(found).to_contain_text(["oak <b>there"])
    expect(found).to_have_count(1)
    page.get_by_role("combobox", name="Project").select_option(label="All projects")
    expect(found).to_have_text([re.compile("oak <b>there.*desk"), re.compile("oak here")])
    found.first.get_by_role("link").last.click()
    expect(thread(page)).to_contain_text("oak <b>there")
    page.go_back()

    far.freeze()
    query.fill("planed")
    expect(page.get_by_text("Waiting for desk…")).to_be_visible()
    expect(found).to_have_text([re.compile("oak here.*Planed")])
    far.process.send_signal(signal.SIGCONT)
    expect(found).to_have_count(2)

    machine.cut()
    expect(page.get_by_role("main")).to_contain_text("desk: out of reach since")
    query.fill("oak")
    expect(page.get_by_role("main")).to_contain_text("What it holds is not shown.")
    expect(found).to_have_count(1)
    machine.mend()
    expect(found).to_have_count(2)

    # An answer that makes no sense costs that machine's part of the screen, and no other's.
    def spoil_usage(event):
        if isinstance(event.get("value"), dict) and "days" in event["value"]:
            event["value"]["days"] = [None]

    garble(page, "**/machines/desk/ws", spoil_usage)
    page.goto(f"{service.url}/usage")
    expect(page.get_by_role("alert")).to_contain_text("desk has sent something that this page cannot show")
    expect(button(page, "Output 100")).to_be_visible()
