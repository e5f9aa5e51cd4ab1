"""What several files of browser tests share. The page's common controls are in `tests.support.page`."""

import json
import re

from tests.support.page import button
from tests.support.waiting import until


def meanwhile(page, probe, what=None):
    """`until`, with Playwright kept running: only during a call does it deliver events and serve routes."""
    return until(lambda: page.wait_for_timeout(20) or probe(), what)


def garble(page, address, spoil):
    """On the page's next sockets to that address, `spoil` may alter each event that the service sends."""

    def relay(socket):
        def pass_on(message):
            event = json.loads(message)
            spoil(event)
            socket.send(json.dumps(event))

        socket.connect_to_server().on_message(pass_on)

    page.route_web_socket(address, relay)


def open_changes(page):
    button(page, re.compile("^Changes")).click()
    return page.get_by_role("region", name="Changes")


def prompt(page):
    return page.get_by_role("textbox", name="Prompt")


def faces(page):
    """What the chips of a new run say is chosen."""
    return page.locator(".choices .chip > .ellipsis")


def pick(page, **choices):
    for name, label in choices.items():
        page.get_by_role("combobox", name=name, exact=True).select_option(label=label)
