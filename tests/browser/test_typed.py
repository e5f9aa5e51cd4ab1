"""What a person typed or chose survives a change of screen, an expiry, a reload or a reconnection."""

import json
import os
import signal

import pytest
from playwright.sync_api import expect

from tests.browser.steps import meanwhile
from tests.support.git import repository
from tests.support.line import Line
from tests.support.page import bar, box, button, open_folder, say, stop_anyway, thread
from tests.support.scripts import ENDLESS, bash, question, script, tool
from tests.support.tab import texts
from tests.support.terminal import open_terminal
from tests.support.waiting import until

WOOD = question("Which wood?", "Wood", "Oak", "Ash")
TOOLS = question("Which tools?", "Tools", "Saw", "Plane", several=True)
ASKING = script(tool("AskUserQuestion", questions=[WOOD, TOOLS]))


def field(page, name):
    return page.get_by_role("textbox", name=name)


def stored(page):
    return {key.removeprefix("etabli.1.") for key in page.evaluate("Object.keys(localStorage)")}


def store(page, **values):
    page.evaluate(
        "values => { for (const key in values) localStorage['etabli.1.' + key] = values[key] }",
        {key: json.dumps(value) for key, value in values.items()},
    )


def test_half_answered_questions_are_kept_by_request_and_leave_nothing_stored(service, page, tab, run):
    other, before = tab.open(service.folder("other")), stored(page)
    for each in (run, other):
        tab.send(each, ASKING)
    page.get_by_role("radio", name="Ash").check()
    button(page, "Next").click()
    page.goto(f"{service.url}/?run={other}")
    page.get_by_role("radio", name="Oak").check()
    button(page, "Next").click()
    page.get_by_role("checkbox", name="Saw").check()
    button(page, "Submit").click()
    expect(page.locator(".answers .given")).to_have_text(["Oak", "Saw"])
    page.goto(f"{service.url}/?run={run}")
    page.get_by_role("checkbox", name="Plane").check()
    button(page, "Submit").click()
    expect(page.locator(".answers .given")).to_have_text(["Ash", "Plane"])
    expect(box(page)).to_have_value("")
    assert stored(page) == before | {"models"}


def test_what_the_first_version_stored_is_read_and_what_is_long_forgotten_is_cleared(page, tab, run):
    tab.send(run, ASKING)
    request, queued = tab.request(run)["id"], tab.send(run, "later")
    choices = [{"labels": ["Ash"], "other": ""}, {"labels": [], "other": "Rasp"}]
    store(
        page,
        questionStep={"owner": request, "value": 1},
        questionChoices={"owner": request, "value": choices},
        queueEdit={"owner": run, "value": {"id": queued, "text": "much later"}},
        strays={"old": 1000},
        **{"draft.old": "stale", "offered.old": True, "draft.recent": "fresh"},
    )
    page.reload()
    expect(field(page, "Queued text")).to_have_value("much later")
    expect(field(page, "Something else")).to_have_value("Rasp")
    button(page, "Submit").click()
    expect(page.locator(".answers .given")).to_have_text(["Ash", "Rasp"])
    assert stored(page) & {"draft.old", "offered.old", "draft.recent"} == {"draft.recent"}


def test_feedback_has_several_lines_and_follows_its_plan_through_a_reload_and_the_inbox(service, page, run):
    button(page, "Plan").click()
    say(page, script(tool("ExitPlanMode")))
    plan = page.get_by_role("region", name="Go ahead with this plan?")
    button(plan, "Edits").click()
    field(page, "Feedback").fill("Measure first")
    page.keyboard.press("Shift+Enter")
    page.keyboard.type("Then saw")
    page.reload()
    page.get_by_role("link", name="Inbox").click()
    expect(page.locator(".inbox")).to_be_visible()
    expect(field(page, "Feedback")).to_have_value("Measure first\nThen saw")
    expect(button(plan, "Edits")).to_have_attribute("aria-pressed", "true")
    expect(button(plan, "Send back")).to_be_enabled()
    field(page, "Feedback").press("Enter")
    until(lambda: r"Measure first\nThen saw" in str(service.requests[-1]))
    page.go_back()
    expect(bar(page)).to_contain_text("Done")
    expect(box(page)).to_have_value("")


def test_a_reason_moves_to_the_box_once_however_its_request_goes(page, tab, run):
    twin = page.context.new_page()
    twin.goto(page.url)

    def begin(reason):
        tab.send(run, script(bash("touch a")))
        field(page, "Reason").fill(reason)
        expect(field(twin, "Reason")).to_have_value(reason)

    begin("interrupted")
    button(page, "Interrupt").click()
    expect(box(page)).to_have_value("interrupted")
    begin("answered elsewhere")
    tab.answer(run, "deny")
    expect(box(page)).to_have_value("answered elsewhere\n\ninterrupted")
    begin("stopped")
    stop_anyway(page)
    button(page, "Resume").click()
    expect(box(page)).to_have_value("stopped\n\nanswered elsewhere\n\ninterrupted")


def test_answers_move_to_the_box_when_their_question_expires_behind_a_closed_tab(instance, visit):
    tab = instance.start("--request-timeout", 2).tab()
    run = tab.open(instance.project)
    page = visit(f"/?run={run}")
    say(page, ASKING)
    # Frozen, so that the question cannot expire before it is half answered.
    worker = tab.wait(run, lambda state: state["requests"])["run"]["worker_pid"]
    os.kill(worker, signal.SIGSTOP)
    page.get_by_role("radio", name="Ash").check()
    button(page, "Next").click()
    field(page, "Something else").fill("Rasp")
    page.goto("about:blank")
    os.kill(worker, signal.SIGCONT)
    assert tab.wait(run, lambda state: state["decisions"])["decisions"][0]["answer"] == "expired"
    page.go_back()
    expect(box(page)).to_have_value("Which wood? Ash\nWhich tools? Rasp")


def test_queue_edits_are_kept_by_run_and_come_back_when_the_run_is_stopped(service, page, tab, run):
    runs = {"walnut": run, "cherry": tab.open(service.folder("other"))}
    for wood, each in runs.items():
        tab.send(each, script(bash("touch a")))
        tab.request(each)
        tab.send(each, "use oak")
        page.goto(f"{service.url}/?run={each}")
        button(page, "Edit").click()
        field(page, "Queued text").fill(f"use {wood}")
    page.goto(f"{service.url}/?run={run}")
    expect(field(page, "Queued text")).to_have_value("use walnut")
    stop_anyway(page)
    expect(page.locator(".never-sent > div")).to_have_text(["use walnut"])
    button(page, "Resume").click()
    expect(field(page, "Queued text")).to_have_value("use walnut")


def test_a_comment_cut_short_by_a_reload_is_still_being_written(service, tab, visit):
    project = repository(service, {"a.py": "one\n"})
    page = visit(f"/?run={tab.open(project)}")
    (project / "a.py").write_text("1\n")
    button(page, "Changes").click()
    button(page, "Comment on line 1").click()
    field(page, "Comment").fill("Spell it")
    for _ in range(2):
        page.reload()
        expect(field(page, "Comment")).to_have_value("Spell it")
    button(page, "1 comment").click()
    button(page, "Edit as a message").click()
    expect(box(page)).to_have_value("I have reviewed the changes.\n\na.py, line 1:\n> 1\nSpell it")


def test_a_banner_names_what_was_not_sent_and_goes_when_the_service_is_back(page, tab, run):
    line = Line(page)
    tab.send(run, script(bash("touch a")))
    tab.request(run)
    tab.send(run, "use oak")
    button(page, "Edit").click()
    field(page, "Queued text").fill("use ash")
    line.cut()
    expect(page.get_by_text("Offline. Reconnecting")).to_be_visible()
    for name in ("Plan", "Save", "Interrupt"):
        button(page, name).click()
    subjects = ("Switch to Plan mode", "Save the queued message", "Interrupt")
    expect(page.get_by_role("alert")).to_contain_text([f"{each}. Not sent" for each in subjects])
    line.mend()
    expect(page.get_by_role("alert")).to_have_count(0)
    button(page, "Save").click()
    expect(page.get_by_role("list", name="Queue")).to_contain_text("use ashqueued")


@pytest.mark.parametrize("found_in", ["thread", "transcript", "forgotten run", "queue"])
def test_a_message_whose_acknowledgement_was_lost_is_not_offered_again(service, page, tab, run, found_in):
    line = Line(page)
    if found_in == "queue":
        tab.send(run, script(ENDLESS))
    expect(box(page)).to_be_visible()
    line.deaf = True
    say(page, "arrived")
    meanwhile(page, lambda: "arrived" in str(tab.state(run)))
    line.cut()
    say(page, "never left")
    address = page.url
    page.goto("about:blank")
    if found_in != "queue":
        tab.wait(run, lambda state: state["last_turn"])
    if found_in == "transcript":
        reads = {"tools": [tool("Read", file_path=str(service.project / f"{n}")) for n in range(110)]}
        tab.turn(run, script(reads, reads))
        assert "arrived" not in texts(tab.call("show", run=run), "prompt")
    tab.call("stop", run=run)
    if found_in == "forgotten run":
        service.signal(signal.SIGTERM)
        service.start("--port", service.port)
    line.mend()
    page.goto(address)
    waiting = ["arrived"] if found_in == "queue" else []
    expect(page.locator(".never-sent > div")).to_have_text([*waiting, "never left"])


def test_a_denial_whose_acknowledgement_was_lost_is_not_called_late(page, tab, run):
    line = Line(page)
    say(page, script(bash("touch a")))
    field(page, "Reason").fill("Use staging")
    expect(button(page, "Deny")).to_be_enabled()
    line.deaf = True
    button(page, "Deny").click()
    meanwhile(page, lambda: tab.state(run)["last_turn"])
    line.cut()
    expect(page.get_by_role("alert")).to_contain_text("Not sent yet")
    line.mend()
    expect(thread(page)).to_contain_text("They said: Use staging")
    until(lambda: not any(key.startswith(("answer.", "card.")) for key in stored(page)))
    expect(box(page)).to_have_value("")
    expect(page.get_by_text("given offline")).to_have_count(0)


def test_in_a_terminal_run_a_message_with_no_acknowledgement_is_known_by_its_text_and_place(
    service, tab, visit
):
    run, _ = open_terminal(service, tab)
    tab.turn(run, "yes")
    page = visit(f"/?run={run}")
    line = Line(page)
    expect(thread(page)).to_contain_text("echo: yes")
    line.deaf = True
    say(page, "arrived")
    meanwhile(page, lambda: "echo: arrived" in texts(tab.state(run)))
    line.cut()
    say(page, "yes")
    tab.call("stop", run=run)
    line.mend()
    expect(page.locator(".never-sent > div")).to_have_text(["yes"])


def test_a_refusal_for_want_of_room_goes_when_there_is_room(instance, visit):
    tab = instance.start("--max-sessions", 1).tab()
    run, page = tab.open(instance.project), visit()
    open_folder(page, instance.folder("other"))
    expect(page.get_by_role("alert")).to_contain_text("The limit of 1 live run is reached")
    tab.call("stop", run=run)
    expect(page.get_by_role("alert")).to_have_count(0)
