"""The Shell and Preview panes, and `!` in the message box."""

import re
import signal
import time

from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.support.axe import audit
from tests.support.page import box, button, say, thread
from tests.support.remote import nginx_with, proxy_to, reserved_port
from tests.support.scripts import gate
from tests.support.shells import ShellScreen
from tests.support.vite import write_heading, write_vite_project


def pane(page, name):
    return page.get_by_role("region", name=name, exact=True)


def line(page, text):
    return page.locator(".xterm-rows > div").filter(has_text=re.compile(rf"^{text}\s*$"))


def select(row):
    """By dragging, since the two clicks of a `dblclick` reach Firefox as two single ones."""
    row.drag_to(row, source_position={"x": 1, "y": 8}, target_position={"x": 200, "y": 8}, force=True)


def swipe_down(page):
    """The finger rests before it lifts. After a flick, Chromium takes the next tap for one that stops it."""
    touches, now = page.context.new_cdp_session(page), time.time()
    for kind, heights, seconds_ago in (
        ("touchStart", [300], 0.36),
        ("touchMove", [400], 0.34),
        ("touchMove", [600], 0.32),
        ("touchEnd", [], 0),
    ):
        event = {"type": kind, "touchPoints": [{"x": 100, "y": y} for y in heights]}
        touches.send("Input.dispatchTouchEvent", event | {"timestamp": now - seconds_ago})


def test_a_shell_is_found_again_and_its_output_and_a_command_s_reach_the_agent(service, tab, run, page):
    button(page, "Shell").click()
    expect(page.locator(".xterm textarea")).to_be_focused()
    expect(page.locator(".xterm-rows")).to_contain_text("project")
    # A full-screen program covers the line when the page is loaded again.
    covered = r"printf '\e[?1049h\e[Hcover'; read; printf '\e[?1049l'"
    page.keyboard.type(f"echo café$((6 * 7)); {covered}; sleep 600\n")
    expect(line(page, "cover")).to_be_visible()
    page.reload()
    line(page, "cover").click(force=True)
    page.keyboard.press("Enter")
    expect(button(page, "sleep 600")).to_be_visible()
    audit(page, line(page, "café42"))
    select(line(page, "café42"))
    button(page, "Send selection to the agent").click()
    expect(box(page)).to_be_focused()
    page.keyboard.type("Why?\n")
    expect(thread(page).locator(".prompt pre")).to_have_text("café42")
    assert tab.wait(run, lambda state: state["last_turn"])["thread"][0]["text"].startswith(
        "```console\ncafé42\n```"
    )

    command = f"!echo waiting\n{gate('go')}; exit 3"
    box(page).fill(command)
    expect(page.get_by_text("Runs in a shell")).to_be_visible()
    button(page, "Run").click()
    button(page, "Show output").click()
    expect(line(page, "waiting")).to_be_visible()
    (service.project / "go").touch()
    expect(thread(page).locator(".prompt").last).to_contain_text(
        re.compile(r"^echo waiting.*exit 3waiting$", re.DOTALL)
    )
    expect(thread(page)).to_contain_text("echo: I ran these 2 lines in my shell (exit status 3)")
    expect(button(page, "Show output")).to_have_count(0)
    box(page).press("ArrowUp")
    expect(box(page)).to_have_value(command)

    button(page.locator(".bar"), "Archive").click()
    expect(page.get_by_role("dialog")).to_contain_text("which ends: sleep 600")
    button(page, "Cancel").click()
    button(page, "Close sleep 600").click()
    button(page.get_by_role("dialog"), "Close the shell").click()
    expect(pane(page, "Shell")).to_contain_text("No shell is open")
    service.project.rename(service.home / "elsewhere")
    say(page, "!ls")
    expect(page.get_by_role("alert").filter(has_text="does not exist")).to_be_visible()
    expect(box(page)).to_have_value("!ls")


def test_a_paired_phone_behind_a_proxy_sees_vite_reload_hot_until_it_is_revoked(instance, browser, tmp_path):
    with reserved_port() as port, reserved_port() as preview_port:
        public = f"https://desk.localhost:{port}"
        flags = ("--public-url", public, "--preview-url", f"https://preview-{{port}}.desk.localhost:{port}")
        service = instance.start(*flags, "--preview-port", preview_port)
        choice = f"set $port {service.port}; if ($host ~ ^preview-({preview_port})) {{ set $port $1; }}"
        locations = choice + proxy_to("http://127.0.0.1:$port", at="/")
        options = {"ignore_https_errors": True, "locale": "en-US", "reduced_motion": "reduce", **PHONE}
        with nginx_with(tmp_path, port, locations), browser.new_context(**options) as context:
            tab, page = service.tab(), context.new_page()
            run = tab.open(service.project)
            write_vite_project(service.project)
            page.goto(f"{public}/?run={run}#pair={tab.call('start_pairing')['code']}")
            button(page, "Preview").tap()
            button(page, "Run dev").tap()
            expect(page.get_by_role("dialog")).to_contain_text("vite.js --port 0")
            with page.expect_console_message(lambda said: said.text == "[vite] connected."):
                page.get_by_role("dialog").locator(".primary").tap()
            frame = pane(page, "Preview").frame_locator("iframe")
            expect(frame.get_by_role("heading")).to_have_text("Oak")
            frame.get_by_role("textbox").fill("kept")
            write_heading(service.project, "Ash")
            expect(frame.get_by_role("heading")).to_have_text("Ash")
            expect(frame.get_by_role("textbox")).to_have_value("kept")
            within = "[location.origin, document.cookie, localStorage.length]"
            origin = f"https://preview-{preview_port}.desk.localhost:{port}"
            assert page.frames[1].evaluate(within) == [origin, "", 0]

            # The server outlives the supervisor, and the pane signs in again by itself.
            service.signal(signal.SIGKILL)
            write_heading(service.project, "Elm")
            tab = service.start(*flags, "--preview-port", preview_port).tab()
            expect(frame.get_by_role("heading")).to_have_text("Elm")
            button(page, "Shell").tap()
            expect(page.locator(".xterm-rows")).to_contain_text("VITE")
            ShellScreen.open(tab, run, command="echo top; seq 40; sleep 600").shows("^40$")
            button(page, re.compile("^echo top")).tap()
            expect(line(page, "40")).to_be_visible()
            expect(line(page, "top")).to_have_count(0)
            swipe_down(page)
            expect(line(page, "top")).to_be_visible()
            page.get_by_role("link", name="Preview port").tap()
            with context.expect_page() as opened:
                page.get_by_role("link", name="Open in a new tab").tap()
            expect(opened.value.get_by_role("heading")).to_have_text("Elm")

            (device,) = tab.call("list_devices")
            tab.call("revoke_device", device=device["id"])
            assert opened.value.goto(origin).status == 401
