import re
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.support.page import bar, box, button, open_folder, say, thread
from tests.support.scripts import ENDLESS, script, write


def test_two_tabs_drive_one_session_from_folder_to_stop(service, visit):
    first = visit()
    open_folder(first, f' "{service.project}/" ')
    expect(box(first)).to_be_focused()
    expect(bar(first)).to_contain_text("Ready")
    expect(first.get_by_role("heading", level=1)).to_have_text("project")
    assert "token" not in first.url

    file = service.project / "hello.txt"
    say(first, script({"stream": 40, "rate": 40, **write(file)}, {"text": "All **done**"}))
    expect(thread(first)).to_contain_text("<39:")
    expect(bar(first)).to_contain_text("Waiting for you")
    second = first.context.new_page()
    second.goto(first.url)
    for page in (first, second):
        expect(page.get_by_role("region", name="Write this file?")).to_contain_text(str(file))
    assert not file.exists()

    button(second, "Allow").click()
    for page in (first, second):
        expect(thread(page)).to_contain_text("All done")
        expect(button(page, "Allow")).to_have_count(0)
        expect(button(page, "Interrupt")).to_have_count(0)
    assert thread(first).inner_text() == thread(second).inner_text()
    assert file.read_text() == "written\n"

    address = parse_qs(urlsplit(first.url).query)
    assert address["session"] == [service.json("ls")[0]["session"]]
    button(first, "Stop").click()
    expect(bar(second)).to_contain_text("Ended")
    assert (service.processes(address["run"][0]), service.registry_files()) == ([], [])


def test_a_reload_in_mid_answer_brings_it_back_and_an_interrupt_keeps_it(page):
    say(page, script(ENDLESS))
    expect(thread(page)).to_contain_text("<20:")
    box(page).fill("a draft, é")
    page.reload()
    expect(thread(page)).to_contain_text("<0:")
    expect(box(page)).to_have_value("a draft, é")
    expect(thread(page)).to_contain_text("<90:")
    button(page, "Interrupt").click()
    expect(thread(page)).to_contain_text("Interrupted")
    numbers = [int(number) for number in re.findall(r"<(\d+):", thread(page).inner_text())]
    assert numbers == list(range(len(numbers)))


def test_with_no_credentials_the_page_says_how_to_get_them_in_place(instance, visit):
    del instance.env["ANTHROPIC_API_KEY"]
    page = visit(f"/?run={instance.start().run('open', instance.project)}")
    say(page, "hello")
    expect(thread(page)).to_contain_text("ANTHROPIC_API_KEY")
    expect(page.get_by_role("link", name="Anthropic's terms")).to_be_visible()


def test_a_browser_without_the_secret_is_told_how_to_sign_in_and_a_stale_link_signs_nobody_out(
    service, visit
):
    page = visit(signed_in=False)
    expect(page.get_by_text("etabli url")).to_be_visible()
    page.goto(f"{service.url}/#token={service.secret}")
    expect(button(page, "Open")).to_be_visible()
    page.goto(f"{service.url}/?again#token=stale")
    expect(button(page, "Open")).to_be_visible()
    assert page.context.cookies() == []
