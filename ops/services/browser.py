"""Opens the page, signed in, without putting the secret on a command line that any user can read."""

import html
import os
import sys
import threading
import webbrowser

import structlog

from etabli.protocol.private.disk import write_private
from etabli.supervisor.setup.address import Address
from etabli.supervisor.setup.home import Home

log = structlog.get_logger()

_REDIRECT = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0;url={url}">
<title>Établi</title>
<a href="{url}">Open Établi</a>
"""


def open_page(home: Home, address: Address) -> None:
    # With no screen, a text browser would take over the terminal, and could not run the page.
    if sys.platform != "darwin" and not any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY"))):
        return
    redirect = home.state / "open.html"
    target = redirect.as_uri()
    try:
        write_private(
            redirect, _REDIRECT.format(url=html.escape(address.sign_in_url(home.secret()))).encode()
        )
    except OSError as error:
        # A browser that has signed in before still has the secret.
        log.warning("opening the page without its secret", error=error.strerror)
        target = address.url
    # Some browsers return only when they are closed.
    threading.Thread(target=webbrowser.open, args=(target,), daemon=True).start()
