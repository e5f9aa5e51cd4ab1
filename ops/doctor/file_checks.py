"""Tries what `etabli serve` loads at its start, with the same code, and changes nothing."""

import os
from collections.abc import Iterator

from etabli.protocol.replies.machine import Finding
from etabli.supervisor.access.devices import Devices
from etabli.supervisor.gateway.assets import Assets
from etabli.supervisor.gateway.tls import load_certificate
from etabli.supervisor.notifications.push import Push
from etabli.supervisor.setup.errors import SetupError
from etabli.supervisor.setup.home import Home
from etabli.supervisor.setup.settings import Settings

# A start makes these anew whatever they hold, but has to be able to open them.
_OPENED = {"secret": "rb", "secret.draft": "r+b", "supervisor.lock": "r+b", "address.json.draft": "r+b"}


def check_start(home: Home, settings: Settings) -> Iterator[Finding]:
    # If the folder itself is at fault, another check says so once.
    if os.access(home.state, os.X_OK) and home.state.is_dir():
        yield from _check_stored(home)
    try:
        if load_certificate(settings):
            yield Finding("Certificate", str(settings.tls_cert))
    except SetupError as error:
        yield Finding("Certificate", str(error), "Replace it, or correct tls_cert and tls_key.")
    try:
        Assets()
    except SetupError:
        yield Finding("Page", "It is not built.", "Run `make page` in the checkout, or install Établi again.")


def _check_stored(home: Home) -> Iterator[Finding]:
    for load in (Devices, lambda state: Push(state, set, {})):
        try:
            load(home.state)
        except SetupError as error:
            yield Finding("Stored file", str(error), "Put back a good copy of it, or delete it.")
    for name, mode in _OPENED.items():
        try:
            (home.state / name).open(mode).close()
        except FileNotFoundError:
            pass
        except OSError as error:
            fact = f"{home.state / name} cannot be opened: {error.strerror}."
            yield Finding("Stored file", fact, "Delete it while Établi is stopped.")
