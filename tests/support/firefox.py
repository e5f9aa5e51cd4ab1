"""Drives a stock Firefox over WebDriver BiDi, with a home of its own and no way out to the network."""

import contextlib
import os
import tempfile
from unittest import mock

from playwright.sync_api import Locator

from tests.support.programs import FIREFOX, find

_HOW = """The tests need Firefox. Install it with: sudo apt-get install firefox-esr
Or name one that you have: FIREFOX=/path/to/firefox make test"""

# Playwright's own preferences turn off updates and telemetry.
_OFFLINE = {
    # Whatever else would call out, such as a list that a later Firefox fetches, finds no address.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "dom.push.connection.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
_ENVIRONMENT = {
    "PATH": os.defpath,
    "LANG": "C.UTF-8",
    "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
    # Without this, a released Firefox ignores `services.settings.server`.
    "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1",
}
# The bits of Firefox's `PointerCapabilities`. Without a screen, it would report no pointer at all.
_FINGER, _MOUSE = 0b001, 0b110
# Playwright types a letter such as é by an event of its own making, which lacks the type that xterm.js reads.
_AS_TYPED = """addEventListener("input", event => {
    if (!event.isTrusted && event.data) Object.defineProperty(event, "inputType", {value: "insertText"});
}, true)"""


class Firefox(contextlib.ExitStack):
    """Stands in for Playwright's `Browser`.

    BiDi cannot give one context a pointer or a colour scheme, so each pair of them gets a Firefox of its own.
    """

    def __init__(self, playwright):
        super().__init__()
        self._playwright = playwright
        self._browsers = {}

    def new_context(self, **options):
        pointer = _FINGER if options.get("has_touch") else _MOUSE
        device = pointer, options.get("color_scheme") == "dark"
        if device not in self._browsers:
            self._browsers[device] = self._launch(*device)
        context = self._browsers[device].new_context(**options)
        context.add_init_script(_AS_TYPED)
        return context

    def _launch(self, pointer, is_dark):
        assert find(FIREFOX), _HOW
        home = self.enter_context(tempfile.TemporaryDirectory(prefix="firefox-"))
        device = {
            "ui.primaryPointerCapabilities": pointer,
            "ui.allPointerCapabilities": pointer,
            "ui.systemUsesDarkTheme": int(is_dark),
            "ui.prefersReducedMotion": 1,
        }
        return self.enter_context(
            self._playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=find(FIREFOX),
                env=_ENVIRONMENT | {"HOME": home, "TMPDIR": home},
                firefox_user_prefs=_OFFLINE | device,
            )
        )


@contextlib.contextmanager
def launched(playwright):
    # Over BiDi, Playwright's `tap` returns without touching anything.
    with Firefox(playwright) as firefox, mock.patch.object(Locator, "tap", Locator.click):
        yield firefox
