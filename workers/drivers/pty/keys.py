"""Keys, as a terminal sends them."""

import re

ENTER, ESCAPE, TAB, SHIFT_TAB, STASH, CANCEL = "\r", "\x1b", "\t", "\x1b[Z", "\x13", "\x03"
UP, DOWN, LEFT = "\x1b[A", "\x1b[B", "\x1b[D"

# A longer paste, or one of several lines, would reach the model marked as pasted, not as the person's words.
_PIECE = re.compile(r"[^\n]{1,500}\n?|\n")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# The prompt box takes seconds over hundreds of pieces.
_MOST_PIECES = 100


def pasted(text: str) -> str:
    """The text as a paste.

    Its control characters are spelled out, so none can end the paste and act as a key.
    """
    inert = _CONTROLS.sub(lambda found: f"<U+{ord(found[0]):04X}>", re.sub(r"\r\n?", "\n", text))
    pieces = _PIECE.findall(inert)
    return "".join(
        f"\x1b[200~{piece}\x1b[201~" for piece in (pieces if len(pieces) <= _MOST_PIECES else [inert])
    )
