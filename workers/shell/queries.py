"""Who answers when a program asks its terminal a question, such as where the cursor is.

The host does. There may be no tab to answer, or several, and a second answer would land at the prompt.
"""

import re

# A terminal's answers about the device, the cursor, a mode, the keyboard or a colour.
_ANSWERS = re.compile(r"\x1b\[[?>]?[\d;]+(?:[cRn]|\$y)|\x1b\[\?\d+u|\x1b[P\]_][^\x07\x1b]+(?:\x07|\x1b\\)")
# The emulator would say that it has kitty's keyboard and pictures, which the page's terminal lacks.
_KITTY_ANSWERS = re.compile(rb"\x1b\[\?\d+u|\x1b_G.*?\x1b\\")


def without_answers(keys: str) -> str:
    return _ANSWERS.sub("", keys)


def without_kitty_answers(answer: bytes) -> bytes:
    return _KITTY_ANSWERS.sub(b"", answer)
