"""One page that shows runs of two services. nginx puts the second where a hub would offer a machine."""

import contextlib
import json
import re
import signal
import subprocess
import urllib.request
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.instance import fresh_instance
from tests.support.page import box, button, say, thread
from tests.support.remote import nginx_with, proxy_to, reserved_port
from tests.support.scripts import ENDLESS, script, write
from tests.support.waiting import until

HOME, OTHER = "/", "/machines/other/"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder, here = tmp_path_factory.mktemp("panes"), Path(__file__).parent
    vite = here.parents[1] / "web/node_modules/.bin/vite"
    flags = ["--outDir", folder, "--configLoader", "native", "--logLevel", "error"]
    subprocess.run([vite, "build", here / "panes", *flags], check=True)
    return folder


class Panes:
    """The test page, its two services, and the commands that the page has sent to each."""

    def __init__(self, page, services):
        self.page, self.services, self.sent = page, services, []
        page.on("websocket", lambda socket: socket.on("framesent", lambda frame: self.sent.append(frame)))

    def open_run(self, root):
        return self.services[root].tab().open(self.services[root].project)

    def show(self, **panes):
        wanted = [{"name": name, "root": root, "run": run} for name, (root, run) in panes.items()]
        self.page.evaluate("panes => showPanes(panes)", wanted)
        shown = [self.page.locator(f"#{name}") for name in panes]
        for pane in shown:
            expect(box(pane)).to_be_visible()
        return shown

    def count(self, kind):
        # Playwright tells of frames only while it is called.
        self.page.evaluate("0")
        return sum(json.loads(frame)["type"] == kind for frame in self.sent)


@pytest.fixture
def panes(instance, browser, built):
    with contextlib.ExitStack() as stack:
        port = stack.enter_context(reserved_port())
        services = {HOME: instance, OTHER: stack.enter_context(fresh_instance())}
        for root, service in services.items():
            service.start("--public-url", f"https://localhost:{port}{root}")
        with urllib.request.urlopen(instance.url) as response:
            policy = response.headers["Content-Security-Policy"]
        locations = f"""
            types {{ text/html html; text/css css; text/javascript js; }}
            location / {{ root {built}; add_header Content-Security-Policy "{policy}"; }}
            {proxy_to(f"{instance.url}/ws", at="/ws")}
            {proxy_to(f"{services[OTHER].url}/", at=OTHER)}
        """
        stack.enter_context(nginx_with(instance.folder("nginx"), port, locations))
        options = {"viewport": {"width": 1200, "height": 900}, "locale": "en-US", "reduced_motion": "reduce"}
        page = stack.enter_context(browser.new_context(**options, ignore_https_errors=True)).new_page()
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.goto(f"https://localhost:{port}/")
        secrets = {f"etabli{root[:-1]}.1.secret": json.dumps(each.secret) for root, each in services.items()}
        page.evaluate("secrets => void Object.assign(localStorage, secrets)", secrets)
        yield Panes(page, services)
        assert faults == []
        assert "Traceback" not in services[OTHER].log.read_text()


def streams(pane):
    """Waits for a token after those that the pane shows now."""
    expect(thread(pane)).to_contain_text("<0:")
    last = int(re.findall(r"<(\d+):", thread(pane).inner_text())[-1])
    expect(thread(pane)).to_contain_text(f"<{last + 5}:")


@pytest.mark.long
def test_two_runs_of_two_services_stream_ask_and_take_messages_each_in_its_own_pane(panes):
    runs = {root: panes.open_run(root) for root in (HOME, OTHER)}
    left, right = panes.show(left=(HOME, runs[HOME]), right=(OTHER, runs[OTHER]))
    files = {root: service.project / "asked.txt" for root, service in panes.services.items()}

    say(left, script(write(files[HOME]), ENDLESS))
    say(right, script(write(files[OTHER]), ENDLESS))
    expect(left.get_by_role("region", name="Write this file?")).to_contain_text(str(files[HOME]))
    expect(right.get_by_role("region", name="Write this file?")).to_contain_text(str(files[OTHER]))

    button(right, "Allow").click()
    streams(right)
    assert (files[HOME].exists(), files[OTHER].exists()) == (False, True)
    expect(box(right)).to_be_focused()
    button(left, "Allow").click()
    for pane in (left, right, left):
        streams(pane)
    assert files[HOME].exists()

    button(right, "Interrupt").click()
    say(right, "for the other machine")
    expect(thread(right)).to_contain_text("echo: for the other machine")
    streams(left)
    expect(left).not_to_contain_text("for the other machine")


def test_a_service_that_dies_leaves_the_other_alone_and_gets_its_own_unsent_message_later(panes):
    home, other = panes.services.values()
    runs = {root: panes.open_run(root) for root in (HOME, OTHER)}
    left, right = panes.show(left=(HOME, runs[HOME]), right=(OTHER, runs[OTHER]))
    say(left, script(ENDLESS))
    streams(left)

    other.signal(signal.SIGKILL)
    say(right, "while away")
    expect(right.locator(".unsent")).to_contain_text("while away")
    streams(left)
    button(left, "Interrupt").click()
    say(left, "still here")
    expect(thread(left)).to_contain_text("echo: still here")
    box(left).fill("a draft")
    stored = {key.rpartition(".")[0] for key in panes.page.evaluate("Object.keys(localStorage)")}
    assert stored >= {"etabli.1.draft", f"etabli/machines/other.1.unsent.{runs[OTHER]}"}

    other.start("--public-url", panes.page.url + OTHER[1:], "--port", other.port)
    expect(thread(right)).to_contain_text("echo: while away")
    assert "while away" not in home.run("show", runs[HOME], "--json")


def test_panes_on_one_run_share_a_feed_until_the_last_is_closed(panes):
    run = (OTHER, panes.open_run(OTHER))
    (first,) = panes.show(first=run)
    first, second = panes.show(first=run, second=run)
    say(first, script(ENDLESS))
    for pane in (first, second):
        streams(pane)

    (second,) = panes.show(second=run)
    streams(second)
    assert (panes.count("watch"), panes.count("unwatch")) == (1, 0)
    panes.show()
    until(lambda: panes.count("unwatch") == 1)


def test_a_file_dropped_on_one_pane_is_attached_there_alone(panes):
    left, right = panes.show(left=(HOME, panes.open_run(HOME)), right=(OTHER, panes.open_run(OTHER)))
    dropped = panes.page.evaluate_handle("""() => {
        const transfer = new DataTransfer();
        transfer.items.add(new File(["text"], "notes.txt", { type: "text/plain" }));
        return transfer;
    }""")
    box(right).dispatch_event("drop", {"dataTransfer": dropped})
    expect(right.locator(".attached")).to_contain_text("notes.txt")
    expect(left).not_to_contain_text("notes.txt")
