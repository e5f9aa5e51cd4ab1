"""Checks an id that comes from outside, before it goes into a path."""

import re

_PLAIN_ID = re.compile(r"\w[\w-]{0,127}", re.ASCII)


def is_plain_id(id: str) -> bool:
    return _PLAIN_ID.fullmatch(id) is not None
