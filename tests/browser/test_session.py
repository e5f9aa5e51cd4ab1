import re

from playwright.sync_api import expect

from tests.support import transcripts
from tests.support.page import bar, box, button, row, say, thread
from tests.support.scripts import ALLOW_BASH, ENDLESS, bash, gate, script, tool, write
from tests.support.waiting import until

HOSTILE = """<img src=x onerror="document.title='owned'"> <script>document.title='owned'</script>

<form><button style="position:fixed">Allow</button></form>

![pixel](http://127.0.0.1:9/pixel.png) [click](javascript:document.title='owned') [safe](https://example.com)

```html
<b onmouseover="x">code</b>
```
"""


def test_what_a_model_a_tool_or_a_person_writes_stays_text(service, page):
    (service.project / "<i>name").write_text(HOSTILE)
    read = tool("Read", file_path=str(service.project / "<i>name"))
    say(page, script({"think": HOSTILE, "text": HOSTILE, **read}))
    expect(thread(page)).to_contain_text("RESULT")
    for summary in thread(page).locator("summary").all():
        summary.click()
    expect(thread(page).locator(".hljs-tag").first).to_be_visible()
    expect(thread(page)).to_contain_text('<button style="position:fixed">Allow</button>')
    expect(thread(page).locator("img, script, form, i, b, [style], [href^=javascript]")).to_have_count(0)
    expect(button(page, "Allow")).to_have_count(0)
    expect(thread(page).get_by_role("link", name="safe").first).to_have_attribute(
        "rel", "noopener noreferrer"
    )
    # The prompt names the tab, as text.
    expect(page).to_have_title(re.compile(r"^SCRIPT .* · Établi$"))


def test_the_bar_shows_only_the_mode_that_the_cli_confirms(service, page, visit, run):
    service.settings({"permissions": {"disableAutoMode": "disable"}})
    other = visit(f"/?run={run}")
    expect(page.get_by_role("link", name="Replay")).to_have_count(0)
    say(page, "hello")
    expect(bar(page)).to_contain_text("Done")
    button(page, "Plan").click()
    expect(button(other, "Plan")).to_have_attribute("aria-pressed", "true")
    button(page, "Auto").click()
    expect(page.get_by_role("alert")).to_contain_text("Claude Code refused that mode")
    expect(bar(page).locator(".segments [aria-pressed=true]")).to_have_text("Plan")
    page.get_by_role("link", name="Replay").click()
    expect(thread(page)).to_contain_text("echo: hello")


def test_the_view_follows_the_stream_but_never_jumps_under_a_reader(page):
    say(page, script({"stream": 100_000, "rate": 200}))
    scroller = page.locator(".thread-scroller")
    expect(thread(page)).to_contain_text("<400:")
    assert scroller.evaluate("it => it.scrollTop") > 500
    scroller.hover()
    page.mouse.wheel(0, -1_000_000)
    expect(button(page, "Auto-scroll")).to_have_attribute("aria-pressed", "false")
    # Chromium adds the page's last step towards the end to the first wheel's, which can so stop short.
    page.mouse.wheel(0, -1_000_000)
    expect(page.locator(".prompt")).to_be_in_viewport(ratio=1)
    height = scroller.evaluate("it => it.scrollHeight")
    expect(thread(page)).to_contain_text("<800:")
    until(lambda: scroller.evaluate("it => it.scrollHeight") > height + 200)
    expect(page.locator(".prompt")).to_be_in_viewport(ratio=1)
    button(page, "Latest").click()
    expect(page.locator(".activity")).to_be_in_viewport()


def test_follow_live_unfolds_the_tool_at_work(service, page):
    service.settings(ALLOW_BASH)
    button(page, "Follow live").click()
    say(page, script(bash(gate("gate"))))
    expect(page.locator(".tool[open]")).to_be_visible()
    (service.project / "gate").touch()
    expect(page.locator(".tool:not([open])")).to_be_visible()


def test_the_queue_is_shared_by_tabs_and_can_be_edited_or_withdrawn(service, page, visit, run):
    say(page, script(write(service.project / "a")))
    expect(button(page, "Allow")).to_be_visible()
    for text in ("second", "third"):
        say(page, text)
    other = visit(f"/?run={run}")
    expect(other.get_by_role("list", name="Queue").get_by_role("listitem")).to_contain_text(
        ["second", "third"]
    )
    button(other, "Withdraw").last.click()
    button(other, "Edit").first.click()
    other.keyboard.type(", edited\n")
    expect(page.get_by_role("list", name="Queue").get_by_role("listitem")).to_contain_text(["second, edited"])
    button(page, "Allow").click()
    expect(thread(page)).to_contain_text("echo: second, edited")
    expect(thread(page)).not_to_contain_text("third")


def test_the_enter_that_confirms_a_composition_sends_nothing(page):
    box(page).fill("にほん")
    box(page).dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    box(page).dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    box(page).press("Shift+Enter")
    expect(box(page)).to_have_value("にほん\n")


def test_one_runs_stream_never_lands_in_another_after_a_quick_switch(service, page, tab):
    tab.turn(tab.open(service.folder("quiet")), "hush")
    say(page, script(ENDLESS))
    expect(thread(page)).to_contain_text("<3:")
    row(page, "hush").click()
    say(page, "again")
    expect(thread(page).locator(".prompt, .answer")).to_have_text(
        ["hush", "echo: hush", "again", "echo: again"]
    )
    expect(thread(page)).not_to_contain_text("<3:")


def test_a_long_thread_opens_at_its_end_and_pages_back_in_place(service, tab, visit):
    transcripts.store(service, transcripts.chat(260))
    page = visit(f"/?run={tab.open(service.project, resume=transcripts.SESSION)}")
    expect(page.get_by_text("Answer 259")).to_be_in_viewport()
    expect(bar(page)).to_contain_text("resumed")
    for first in ("Question 160", "Question 60"):
        page.locator(".thread-scroller").evaluate("it => it.scrollTop = 0")
        button(page, "Show earlier").click()
        expect(page.get_by_text(first, exact=True)).to_be_in_viewport()
        expect(thread(page).locator(".prompt").first).not_to_have_text(first)
        expect(page.get_by_text(first, exact=True)).to_be_in_viewport()
    expect(thread(page).locator(".prompt")).to_have_text([f"Question {n}" for n in range(260)])
    expect(button(page, "Show earlier")).to_have_count(0)


def test_an_edit_of_the_queue_survives_a_reload_and_the_start_of_another(service, page):
    for text in (script(write(service.project / "a")), "second", "third"):
        say(page, text)
    expect(button(page, "Allow")).to_be_visible()
    expect(button(page, "Edit")).to_have_count(2)
    button(page, "Edit").first.click()
    page.keyboard.type(", edited")
    page.reload()
    button(page, "Edit").click()
    expect(page.get_by_role("textbox", name="Queued text")).to_have_value("third")
    page.keyboard.press("Escape")
    expect(page.get_by_role("list", name="Queue").get_by_role("listitem")).to_contain_text(
        ["second, edited", "third"]
    )
    expect(box(page)).to_be_focused()


def test_on_a_phone_interrupt_stands_apart_back_is_large_and_the_mode_is_in_a_list(visit, tab, run):
    page = visit(f"/?run={run}", phone=True)
    page.get_by_role("combobox", name="Permission mode").select_option(label="Edits")
    expect(page.locator(".run-foot .choice-picker > span")).to_have_text("Edits")
    assert tab.call("show", run=run)["run"]["mode"] == "acceptEdits"
    tab.send(run, script(ENDLESS))
    box(page).fill("and then")
    back, interrupt = page.get_by_role("link", name="All runs"), button(page, "Interrupt").bounding_box()
    for control in (back, button(page, re.compile("^Attach")), button(page, "Steer"), button(page, "Queue")):
        assert control.bounding_box()["y"] - interrupt["y"] - interrupt["height"] >= 44
    assert back.bounding_box()["width"] >= 150
    button(page, "Interrupt").tap()
    expect(bar(page)).to_contain_text("Interrupted")


def test_a_power_cut_says_what_it_took_and_a_folder_that_is_gone_is_told_once(service, tab, visit):
    service.settings(ALLOW_BASH)
    folder = service.folder("shed")
    run = tab.open(folder)
    tab.turn(run, script(bash("sleep 777", run_in_background=True)))
    tab.send(run, script(bash(f"touch begun; {gate('never')}")))
    until((folder / "begun").exists)
    service.until_stored(tab.state(run))
    service.power_cut()
    service.start()
    page = visit(f"/?run={run}")
    expect(page.locator(".pause")).to_contain_text("If an answer was being written, it was not kept")
    expect(page.get_by_text("1 stopped")).to_be_visible()
    folder.rename(service.home / "elsewhere")
    say(page, "still there?")
    expect(page.locator(".ending")).to_contain_text("does not exist")
    expect(box(page)).to_have_value("still there?")
    expect(page.get_by_text("does not exist")).to_have_count(1)
