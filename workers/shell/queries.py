"""Who answers when a program asks its terminal a question, such as where the cursor is.

The host does. There may be no tab to answer, or several, and a second answer would land at the prompt.
"""

import re

# Answers on the device, the cursor, a mode, the keyboard, a colour, and those in a control string.
_ANSWERS = re.compile(r"\x1b\[[?>]?[\d;]+(?:[cRn]|\$y)|\x1b\[\?\d+u|\x1b[P\]_][^\x07\x1b]+(?:\x07|\x1b\\)")
# The emulator knows kitty's keyboard and pictures, but the page does not.
_BOASTS = re.compile(rb"\x1b\[\?\d+u|\x1b_G.*?\x1b\\")


def without_answers(keys: str) -> str:
    return _ANSWERS.sub("", keys)


def without_boasts(answer: bytes) -> bytes:
    return _BOASTS.sub(b"", answer)
