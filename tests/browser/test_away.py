"""The inbox, and a phone."""

import re
import signal

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.support.page import box, button, go_to, inbox, row, thread
from tests.support.remote import nginx, reserved_port
from tests.support.scripts import bash, question, script, tool, write
from tests.support.waiting import until


def test_the_inbox_holds_every_runs_requests_is_a_tap_away_and_is_counted(service, tab, run, page):
    command, others = f"touch {'long-' * 40}end", [tab.open(service.folder(name)) for name in ("oak", "ash")]
    tab.send(others[0], script(bash(command)))
    tab.send(others[1], script(tool("AskUserQuestion", questions=[question("Wood?", "Wood", "Oak", "Ash")])))
    expect(page).to_have_title("(2) project · Établi")
    expect(page.locator("link[rel=icon]")).to_have_attribute("href", re.compile("%3E2%3C"))
    page.get_by_role("link", name="Inbox 2").click()
    expect(inbox(page).locator(".target")).to_have_text(command)
    expect(page.get_by_role("dialog")).to_have_count(0)
    go_to(page, "Usage")
    page.get_by_role("link", name="Inbox").click()
    button(page, "Allow").click()
    until((service.home / "oak" / command.split()[1]).exists)
    expect(page).to_have_title("(1) Établi")
    button(page, "Answer").click()
    page.get_by_role("radio", name="Ash").check()
    button(page, "Submit").click()
    expect(inbox(page).get_by_role("listitem")).to_contain_text(["Done", "Done"])
    expect(page).to_have_title("Établi")


def test_an_answer_given_offline_can_be_taken_back_and_is_never_silently_lost(service, tab, run, visit):
    tab.send(run, script(bash("touch a")))
    request, page = tab.request(run), visit(phone=True)
    expect(button(page, "Allow")).to_be_enabled()
    # Frozen, as behind a dead link: the socket stays open, and nothing answers.
    service.freeze()
    button(page, "Allow").tap()
    expect(page.get_by_role("alert")).to_contain_text("Not sent yet: “Allow”")
    service.signal(signal.SIGKILL)
    button(page, "Take it back").tap()
    page.get_by_role("textbox", name="Reason").fill("Use staging")
    button(page, "Deny").tap()
    expect(page.get_by_role("alert")).to_contain_text("Not sent yet: “Deny”")
    page.goto("about:blank")
    tab = service.start().tab()
    assert tab.call("answer", run=run, request=request["id"], decision="deny") == {"accepted": True}
    page.goto(f"{service.url}/?run={run}")
    expect(box(page)).to_have_value("Use staging")
    expect(page.get_by_text("found its request already settled")).to_be_visible()
    assert not (service.project / "a").exists()


_SMALL_TARGETS = """() => [...document.querySelectorAll("button, a, summary, textarea, input, label")]
    .filter(each => each.checkVisibility() && !each.matches(".prose a, label input, label[for]"))
    .filter(each => Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map(each => each.outerHTML.slice(0, 120))"""


def test_on_a_phone_targets_are_44_px_and_a_keyboard_hides_neither_the_box_nor_a_card(
    service, tab, run, visit
):
    tab.turn(run, script({"think": "Hm", "text": "Done"}))
    tab.send(run, script(write(service.project / "a", "line\n" * 40)))
    page = visit(phone=True)
    for path in ("/devices", "/", f"/?run={run}"):
        page.goto(service.url + path)
        expect(button(page, "Pair a device" if path == "/devices" else "Allow")).to_be_enabled()
        assert page.evaluate(_SMALL_TARGETS) == []
    page.set_viewport_size({"width": 390, "height": 664})
    for control in (page.locator(".target"), button(page, "Allow"), button(page, "Deny")):
        expect(control).to_be_in_viewport(ratio=0.99)
    diff = page.locator(".request .diff")
    expect(diff).to_have_css("mask-image", re.compile("gradient"))
    diff.evaluate("it => it.scrollTop = it.scrollHeight")
    expect(diff).to_have_css("mask-image", "none")
    reason = page.get_by_role("textbox", name="Reason")
    reason.tap()
    page.set_viewport_size({"width": 390, "height": 420})
    for control in (reason, button(page, "Deny"), box(page)):
        expect(control).to_be_in_viewport(ratio=0.99)


def test_a_tab_that_slept_catches_up_when_it_wakes(service, tab, run, visit):
    page, routes = visit(), []
    page.route_web_socket("**/ws", lambda route: routes.append((route, route.connect_to_server())))
    # The page's clock is paused below, so only the short timer that waking starts can find the dead socket.
    page.clock.install()
    page.goto(f"{service.url}/?run={run}")
    expect(box(page)).to_be_visible()
    # `pause_at` refuses a moment that is past, so the time is fixed at that moment first.
    now = page.evaluate("Math.ceil(Date.now() / 1000)")
    page.clock.set_fixed_time(now)
    page.clock.pause_at(now)
    page.clock.set_system_time(now)
    routes[-1][1].on_message(lambda _: None)
    tab.turn(run, "while asleep")
    expect(thread(page)).not_to_contain_text("while asleep")
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    page.clock.run_for(2200)
    expect(thread(page)).to_contain_text("echo: while asleep")


@pytest.mark.parametrize(
    ("upstream_path", "more"),
    [("/", ""), ("", "proxy_set_header Host $http_host;")],
    ids=["stripped", "passed"],
)
def test_a_phone_pairs_and_works_behind_nginx_under_a_sub_path_until_it_is_revoked(
    instance, browser, visit, upstream_path, more
):
    with reserved_port() as port:
        public = f"https://localhost:{port}/tools/etabli/"
        tab = instance.start("--public-url", public).tab()
        run, desk, asked = tab.open(instance.project), visit("/devices"), []
        with (
            nginx(instance.folder("nginx"), port, instance.url + upstream_path, more),
            browser.new_context(**PHONE, locale="en-US", ignore_https_errors=True) as context,
        ):
            phone = context.new_page()
            phone.on("response", lambda response: asked.append((response.url, response.status)))
            button(desk, "Pair a device").click()
            expect(desk.get_by_role("img", name="QR code")).to_be_visible()
            code = desk.locator(".pairing .code").inner_text()
            # One case pairs by the link. The other has a wrong link, and types the code.
            phone.goto(f"{public}#pair={code if more else 'WRONG'}")
            if not more:
                expect(phone.get_by_role("alert")).to_contain_text("wrong, used or expired")
                phone.get_by_role("textbox", name="Pairing code").fill(code)
                button(phone, "Pair").tap()
            row(phone, "project").tap()
            box(phone).fill(script(write(instance.project / "a")))
            button(phone, "Send").tap()
            button(phone, "Allow").tap()
            expect(thread(phone)).to_contain_text("RESULT")
            button(phone, "More").tap()
            phone.get_by_role("link", name="Replay").tap()
            phone.reload()
            expect(thread(phone).locator(".decision")).to_contain_text("Allowed · Linux, Chrome")
            assert phone.url == f"{public}replay/{tab.state(run)['run']['session']}"
            assert {(url.startswith(public), status) for url, status in asked} == {(True, 200)}
            button(desk, "Revoke").click()
            desk.get_by_role("dialog").get_by_role("button", name="Revoke").click()
            expect(phone.get_by_text("not signed in")).to_be_visible()
    assert code not in (instance.home / "nginx" / "access.log").read_text()
