import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import firefox
from tests.support.chromium import launch, launch_whole
from tests.support.waiting import PATIENCE

expect.set_options(timeout=PATIENCE * 1000)

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def browser(playwright, pytestconfig):
    with (firefox.launched if pytestconfig.getoption("firefox") else launch)(playwright) as browser:
        yield browser


@pytest.fixture
def app(playwright, tmp_path):
    """A page in a whole browser with a profile, without which there is no installing and no notification."""
    with launch_whole(playwright, tmp_path, permissions=["notifications"], locale="en-US") as context:
        yield context.pages[0]


@pytest.fixture
def host(instance):
    """The service that serves the page. It is not that of the runs in `test_remote_jobs.py`."""
    return instance


@pytest.fixture
def visit(browser, host):
    """Opens a path in a browser of its own. No page may throw, break its policy, or ask another host."""
    contexts, faults = [], []

    def visit(path="/", *, signed_in=True, phone=False, **options):
        desktop = {"viewport": {"width": 1440, "height": 900}}
        # With no graphics card, a turning spinner takes most of a core.
        usual = {"locale": "en-US", "reduced_motion": "reduce", **(PHONE if phone else desktop)}
        contexts.append(browser.new_context(**usual | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on(
            "request", lambda asked: asked.url.startswith((host.url, "blob:")) or faults.append(asked.url)
        )
        page.goto(host.url + path + (f"#token={host.secret}" if signed_in else ""))
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(visit, run):
    """The screen of `run`."""
    page = visit(f"/?run={run}")
    expect(page.get_by_role("textbox", name="Message")).to_be_focused()
    return page
