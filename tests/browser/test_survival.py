import os
import signal

import pytest
from playwright.sync_api import expect

from tests.support.page import bar, box, button, say, stop_anyway, thread
from tests.support.scripts import ENDLESS, script, write
from tests.support.tab import texts


def test_a_tab_says_it_is_offline_rejoins_unaided_and_the_pending_request_can_be_answered(
    service, page, visit, run
):
    say(page, script({"text": "Before", **write(service.project / "a")}, {"text": "After"}))
    expect(button(page, "Allow")).to_be_enabled()
    service.signal(signal.SIGKILL)
    expect(page.get_by_text("Offline. Reconnecting")).to_be_visible()
    button(page, "Allow").click()
    expect(page.get_by_role("alert")).to_contain_text("Not sent")
    say(page, "typed while offline")
    expect(page.get_by_role("list", name="Queue")).to_contain_text("not sent yet")

    service.start()
    expect(page.get_by_text("Offline. Reconnecting")).to_have_count(0)
    expect(thread(page)).to_contain_text("echo: typed while offline")
    assert (service.project / "a").exists()
    assert texts(service.json("show", run)) == ["Before", "After", "echo: typed while offline"]
    expect(thread(visit(f"/?run={run}"))).to_have_text(thread(page).text_content())


def test_a_message_whose_acknowledgement_died_with_its_tab_is_delivered_once(service, page, run):
    say(page, "first")
    expect(thread(page)).to_contain_text("echo: first")
    service.freeze()
    say(page, "second")
    again, address = page.context.new_page(), page.url
    page.close()
    service.process.send_signal(signal.SIGCONT)
    again.goto(address)
    say(again, "third")
    expect(thread(again)).to_contain_text("echo: third")
    assert texts(service.json("show", run), "prompt") == ["first", "second", "third"]


def test_a_stream_goes_on_in_the_page_across_a_reload_of_the_service(service, page, visit, run):
    say(page, script(ENDLESS))
    expect(thread(page)).to_contain_text("<10:")
    service.run("reload")
    expect(thread(page)).to_contain_text("<200:")
    button(page, "Interrupt").click()
    expect(thread(page)).to_contain_text("Interrupted")
    expect(thread(visit(f"/?run={run}"))).to_have_text(thread(page).text_content())


def test_a_failed_run_gives_its_cause_and_resumes_with_its_queue_paused(service, page, tab, run):
    say(page, "first")
    say(page, script(ENDLESS))
    expect(thread(page)).to_contain_text("<30:")
    say(page, "never sent")
    service.until_stored(tab.state(run))
    os.kill(tab.wait(run, lambda state: state["queue"])["run"]["cli_pid"], signal.SIGKILL)
    expect(bar(page)).to_contain_text("Failed")
    expect(page.get_by_text("killed by signal 9")).to_be_visible()
    expect(thread(page)).to_contain_text("<30:")
    expect(page.locator(".never-sent")).to_contain_text("never sent")
    button(page, "Resume").click()
    expect(page.get_by_role("list", name="Queue")).to_contain_text("never sent")
    expect(thread(page)).to_contain_text("echo: first")
    (live,) = service.json("ls")
    assert (live["run"], live["state"], live["queue_paused"]) == (run, "ready", True)


def test_a_run_that_is_gone_says_so_and_offers_resume_and_replay(service, visit, tab, run):
    session = tab.turn(run, "hello")["run"]["session"]
    tab.call("stop", run=run)
    expect(visit("/?run=forgotten").get_by_text("This run is gone")).to_be_visible()
    page = visit(f"/?run=forgotten&session={session}")
    expect(page.get_by_text("This run is gone")).to_be_visible()
    expect(page.get_by_role("link", name="Replay")).to_have_attribute("href", f"/replay/{session}")
    button(page, "Resume").click()
    say(page, "again")
    expect(thread(page)).to_contain_text("echo: again")
    assert f"session={session}" in page.url


def test_a_session_that_is_live_elsewhere_can_be_watched_or_forked(service, visit, other_service):
    elsewhere = other_service.tab()
    theirs = elsewhere.open(service.project)
    session = elsewhere.turn(theirs, "hello")["run"]["session"]
    page = visit(f"/?run=forgotten&session={session}")
    button(page, "Resume").click()
    page.get_by_role("link", name="Watch").click()
    elsewhere.turn(theirs, "from the terminal")
    expect(thread(page)).to_contain_text("echo: from the terminal")
    button(page, "Resume").click()
    button(page, "Fork").click()
    say(page, "in the copy")
    expect(thread(page)).to_contain_text("echo: in the copy")
    assert session not in page.url


def test_a_resume_in_one_tab_gives_both_what_was_never_sent_once(service, page, tab, run):
    say(page, script(write(service.project / "a")))
    say(page, "never sent")
    expect(button(page, "Allow")).to_be_visible()
    tab.wait(run, lambda state: state["queue"])
    other = page.context.new_page()
    other.goto(page.url)
    tab.call("stop", run=run)
    button(other, "Resume").click()
    for each in (page, other):
        expect(each.get_by_role("list", name="Queue").get_by_role("listitem")).to_contain_text(["never sent"])
        expect(box(each)).to_have_value("")


def test_a_message_to_a_frozen_worker_stays_in_view_until_it_is_taken(page, tab, run):
    worker = tab.state(run)["run"]["worker_pid"]
    os.kill(worker, signal.SIGSTOP)
    say(page, "are you there")
    expect(page.get_by_role("list", name="Queue")).to_contain_text("are you there")
    os.kill(worker, signal.SIGCONT)
    expect(thread(page)).to_contain_text("echo: are you there")


@pytest.mark.new_service
def test_what_was_never_sent_comes_back_by_way_of_replay_too(service, page, tab, run):
    say(page, script(write(service.project / "a")))
    expect(button(page, "Allow")).to_be_visible()
    tab.send(run, "queued")
    box(page).fill("draft")
    stop_anyway(page)
    page.get_by_role("region", name="End of the run").get_by_role("link", name="Replay").click()
    expect(button(page, "Export")).to_be_visible()
    button(page, "Resume").click()
    expect(page.get_by_role("list", name="Queue")).to_contain_text("queued")
    expect(box(page)).to_have_value("draft")
    assert [each["run"] for each in service.json("ls", "--all")] == [run]


def test_a_message_sent_offline_is_delivered_from_any_screen(service, page, run):
    service.signal(signal.SIGKILL)
    say(page, "from afar")
    page.get_by_role("link", name="Inbox").click()
    tab = service.start().tab()
    tab.wait(tab.watch(run), lambda state: texts(state) == ["echo: from afar"])
