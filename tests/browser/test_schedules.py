"""The Schedules screen, and messages for later."""

import datetime
import re
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from etabli.protocol.limits import LISTED_CHARS
from tests.support.axe import audit
from tests.support.git import git, repository
from tests.support.line import Line
from tests.support.page import box, button, go_to, thread
from tests.support.scripts import hook, script, tool
from tests.support.waiting import until

# A rule that no run of the tests can meet, so that only the test fires.
LEAP_DAY = "0 9 29 2 *"
# Fills all that the list of schedules gives of a prompt. Only the schedule itself has the words after it.
UNLISTED = "word " * (LISTED_CHARS // 5)


def link(page, name):
    return page.get_by_role("link", name=name)


def test_a_schedule_is_written_without_cron_then_fired_mended_and_removed(service, tab, visit):
    service.settings({"hooks": hook("Stop", "true")}, service.project)
    repository(service, {"a": "a"})
    page = visit(timezone_id="Europe/Paris")
    line = Line(page)
    go_to(page, "Schedules")
    audit(page, page.get_by_role("heading", name="Nothing is scheduled"))
    link(page, "New schedule").click()
    prompt, preview = page.get_by_role("textbox", name="Prompt"), page.locator(".rule-preview")
    zone, repeat = (page.get_by_role("combobox", name=name) for name in ("Time zone", "Repeat"))
    prompt.fill("Vérifie <b>tout</b>\nand report")
    expect(zone).to_have_value("Europe/Paris")
    repeat.select_option(label="On chosen days")
    button(page, "Thu").click()
    page.get_by_label("At", exact=True).fill("18:30")
    expect(preview).to_contain_text(re.compile(r"Every Monday and Thursday at 6:30\sPM"))
    expect(preview.locator("time")).to_contain_text([re.compile(r"at 6:30\sPM")] * 3)
    zone.fill("Mars/Olympus")
    expect(preview).to_contain_text(re.compile("refused.*Mars/Olympus"))
    zone.fill("Asia/Calcutta")
    expect(preview).to_contain_text("Next, in your time")
    audit(page, preview)
    repeat.select_option(label="By a cron line")
    cron = page.get_by_role("textbox", name="Cron line")
    expect(cron).to_have_value("30 18 * * 1,4")
    cron.fill(LEAP_DAY)
    expect(preview).to_contain_text("only in February")

    # Neither a refusal, nor a reload, nor a lost reply loses what was typed, or makes two schedules.
    page.get_by_role("textbox", name="Folder").fill("~/gone")
    total = page.get_by_role("region", name="Total spending")
    total.get_by_role("textbox", name="Cap on the total").fill("50,5")
    button(page, "Create the schedule").click()
    expect(page.get_by_role("alert")).to_contain_text("gone does not exist")
    page.reload()
    expect(cron).to_have_value(LEAP_DAY)
    page.get_by_role("textbox", name="Folder").fill("~/project")
    page.get_by_role("combobox", name="Work in").select_option("fresh")
    button(page, "Limits").click()
    page.get_by_role("combobox", name="Unanswered requests").select_option("never")
    button(page, "Save").click()
    button(page, "Create the schedule").click()
    expect(page.get_by_role("dialog")).to_contain_text("Stop hook: true")
    line.deaf = True
    button(page, "Trust and schedule").click()
    until(lambda: tab.call("list_schedules"), "the schedule")
    line.cut()
    expect(page.get_by_role("alert")).to_contain_text("could not be reached")
    prompt.fill(f"Vérifie <b>tout</b>\n{UNLISTED}and say so")
    line.mend()
    expect(page.get_by_role("alert")).to_be_hidden()
    button(page, "Create the schedule").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Vérifie <b>tout</b>")
    expect(page.get_by_role("heading", level=1)).to_be_focused()
    (made,) = tab.call("list_schedules")
    assert (made["cron"], made["zone"], made["budget"]) == (LEAP_DAY, "Asia/Calcutta", 50.5)
    expect(page.locator(".schedule-facts")).to_contain_text("and say so")
    assert (made["opening"]["new_worktree"], made["opening"]["request_timeout"]) == (True, "never")

    expect(page.locator(".schedule-facts")).to_contain_text("Requests have no deadline")

    firings = page.get_by_role("region", name="Past firings").get_by_role("listitem")
    button(page, "Fire now").click()
    expect(firings).to_contain_text([re.compile("Fired by hand.*Done")])
    firings.get_by_role("link").click()
    expect(thread(page).locator(".prompt")).to_contain_text("Scheduled")
    expect(thread(page)).to_contain_text(re.compile("echo: .* say so"))
    page.go_back()

    # The folder gains a hook: the schedule pauses, and says so wherever the person looks.
    service.settings({"hooks": hook("Stop", "echo new")}, service.project)
    git(service, "commit", "-qam", "Hook")
    button(page, "Fire now").click()
    expect(firings.first).to_contain_text(re.compile("needs your consent.*Not sent"))
    link(page, "Inbox").click()
    expect(link(page, "Schedules 1 needs you")).to_be_visible()
    page.get_by_role("region", name="A schedule has paused itself").get_by_role("link").click()
    audit(page, button(page, "Review and resume…"))
    button(page, "Review and resume…").click()
    expect(page.get_by_role("dialog")).to_contain_text("echo new")
    button(page, "Trust and resume").click()
    expect(link(page, "needs you")).to_be_hidden()

    link(page, "Edit").click()
    page.get_by_role("textbox", name="Cap on the total").fill("0.001")
    button(page, "Save").click()
    expect(page.locator(".callout")).to_contain_text("has reached its cap")
    assert tab.call("show_schedule", schedule=made["id"])["text"].endswith("and say so")
    audit(page, button(page, "Raise the cap"))
    page.get_by_role("textbox", name="New cap").fill("20")
    button(page, "Raise the cap").click()
    expect(page.locator(".schedule-facts")).to_contain_text("of a cap of $20.00")
    button(page, "Pause").click()
    expect(page.locator(".schedule-facts")).to_contain_text("Nothing fires while it is paused")
    button(page, "Remove").click()
    button(page.get_by_role("dialog"), "Remove").click()
    expect(page.get_by_role("heading", name="Nothing is scheduled")).to_be_visible()
    assert tab.call("list_schedules") == []


def test_on_a_phone_a_message_waits_for_its_time_comes_back_is_sent_now_and_repeats(tab, run, visit):
    tab.turn(run, script(tool("CronCreate", cron="7 3 1 1 *", prompt="The agent's own")))
    page = visit(f"/?run={run}", phone=True, color_scheme="dark", timezone_id="Asia/Tokyo")
    waiting = page.get_by_role("list", name="Scheduled messages").get_by_role("listitem")
    box(page).fill(f"Ship it {UNLISTED}now")
    button(page, "Send later").click()
    chosen = page.get_by_label("Or at a time of your choice")
    chosen.fill("2020-01-01T08:00")
    button(page, "Schedule").click()
    expect(page.get_by_role("alert")).to_contain_text("2020-01-01 08:00:00 (Asia/Tokyo) is in the past")
    audit(page, chosen)
    chosen.fill("2099-01-01T08:00")
    button(page, "Schedule").click()
    expect(waiting).to_contain_text([re.compile(r"Ship it.*Jan 1, 2099 at 8:00\sAM")])
    expect(box(page)).to_have_value("")
    (made,) = tab.call("list_schedules")
    assert made["at"] == datetime.datetime(2099, 1, 1, 8, tzinfo=ZoneInfo("Asia/Tokyo")).timestamp()
    audit(page, waiting)

    button(page, "Take back").click()
    expect(box(page)).to_have_value(f"Ship it {UNLISTED}now")
    expect(waiting).to_have_count(0)
    button(page, "Send later").click()
    button(page, re.compile("In an hour")).click()
    button(page, "Send now").click()
    expect(thread(page)).to_contain_text(re.compile("echo: .* now"))
    expect(thread(page).locator(".prompt").filter(has_text="Scheduled")).to_contain_text(["Ship it"])
    expect(waiting).to_have_count(0)

    box(page).fill("Any news?")
    button(page, "Send later").click()
    button(page, "Repeat on a schedule…").click()
    expect(page.get_by_role("combobox", name="Run", exact=True)).to_have_value(run)
    page.get_by_role("combobox", name="Repeat").select_option(label="By a cron line")
    page.get_by_role("textbox", name="Cron line").fill(LEAP_DAY)
    audit(page, page.locator(".rule-preview time"))
    button(page, "Create the schedule").click()
    link(page, "All schedules").click()
    expect(page.get_by_role("region", name="Repeating")).to_contain_text("Any news?")
    timers = page.get_by_role("region", name="Agents' own timers")
    expect(timers).to_contain_text(re.compile("The agent's own.*only in January"))
    audit(page, timers)
    timers.get_by_role("link").click()
    expect(waiting).to_contain_text(["Any news?"])
    expect(box(page)).to_have_value("")
    button(page, "Stop").click()
    expect(page.get_by_role("dialog")).to_contain_text("What is scheduled for it will not be sent")
