"""Times taken outside the page."""

import re
import time

# As the scripted model streams it: its number, and when it was sent.
_TOKEN = re.compile(r"<(\d+):(\d{19})>")


def timed(work, *arguments, **fields):
    """In milliseconds."""
    began = time.monotonic()
    work(*arguments, **fields)
    return 1000 * (time.monotonic() - began)


def token_ages(text):
    """The milliseconds since each token of the text was sent, by its number."""
    now = time.time_ns()
    return {number: (now - int(sent)) / 1e6 for number, sent in _TOKEN.findall(text)}
