"""Opens the page, signed in, without putting the secret on a command line that any user can read."""

import html
import os
import sys
import threading
import webbrowser

from etabli.supervisor.home import Address, Home
from etabli.supervisor.private_files import write_private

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
    with home.writing():
        write_private(
            redirect, _REDIRECT.format(url=html.escape(address.sign_in_url(home.secret()))).encode()
        )
    # Some browsers return only when they are closed.
    threading.Thread(target=webbrowser.open, args=(redirect.as_uri(),), daemon=True).start()
