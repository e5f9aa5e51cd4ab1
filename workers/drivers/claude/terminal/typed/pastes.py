"""The texts behind the labels that the prompt box shows for long pastes. No I/O, and time is an input.

The CLI stores them nowhere until they are sent, but every key passes through us.
"""

import collections
import re
from typing import NamedTuple

from etabli.protocol.limits import PROMPT_CHARS
from etabli.workers.drivers.claude.terminal.view import squashed

# A label can be wrapped at any of its spaces.
LABEL = re.compile(r"\[(Pasted\s+text|\.\.\.Truncated\s+text|Image)\s+#\d+(?:\s+\+(\d+)\s+lines?)?\.*\]")

_BEGIN, _END = "\x1b[200~", "\x1b[201~"
# Up to these, a paste goes in the box as it is. More characters at once are a paste even without its marks.
_INLINE_CHARS, _INLINE_BREAKS = 800, 2
_IMAGE_PATH = re.compile(r"[^\n]+\.(png|jpe?g|gif|webp)['\"]?\s*", re.IGNORECASE)
_LABEL_SECONDS = 2
_MOST_KEPT = 32


class _Paste(NamedTuple):
    text: str
    at: float

    def fits(self, label: re.Match[str]) -> bool:
        if _IMAGE_PATH.fullmatch(self.text):
            return label[1] == "Image"
        return label[1].startswith("Pasted") and self.text.count("\n") == int(label[2] or 0)


class Pastes:
    def __init__(self) -> None:
        self._unfinished = ""
        self._unlabelled = collections.deque[_Paste](maxlen=_MOST_KEPT)
        self._texts: dict[str, str] = {}

    def note_keys(self, keys: str, now: float) -> None:
        """A paste can come in several parts."""
        if not self._unfinished and "\x1b" not in keys and len(keys) > _INLINE_CHARS:
            keys = _BEGIN + keys + _END
        *finished, rest = (self._unfinished + keys).split(_END)
        for each in finished:
            text = re.sub(r"\r\n?", "\n", each.partition(_BEGIN)[2])
            if len(text) > _INLINE_CHARS or text.count("\n") > _INLINE_BREAKS or _IMAGE_PATH.fullmatch(text):
                self._unlabelled.append(_Paste(text, now))
        self._unfinished = rest[rest.find(_BEGIN) :] if _BEGIN in rest and len(rest) <= PROMPT_CHARS else ""

    def note_box(self, box: str, now: float) -> None:
        for label in LABEL.finditer(box):
            fitting = [paste for paste in self._unlabelled if paste.fits(label)]
            if fitting and squashed(label[0]) not in self._texts:
                # Labels appear in the order of the pastes. An old paste may never have had one.
                paste = next((each for each in fitting if now - each.at < _LABEL_SECONDS), fitting[-1])
                self._unlabelled.remove(paste)
                self.learn(label[0], paste.text)

    def learn(self, label: str, text: str) -> None:
        self._texts.setdefault(squashed(label), text)
        if len(self._texts) > _MOST_KEPT:
            del self._texts[next(iter(self._texts))]

    def expanded(self, draft: str) -> str:
        """A label whose text is unknown stays, and so says what is missing."""
        return LABEL.sub(lambda label: self._texts.get(squashed(label[0]), label[0]), draft)


def pastes_behind(box: str, text: str, *, is_whole: bool) -> dict[str, str] | None:
    """What each label stands for, if the box shows this text, or its end. Otherwise None."""
    # Spaces are left out of the comparison, since the box wraps its lines.
    bare = "".join(text.split())
    pieces = ["".join(piece.split()) for piece in LABEL.split(box)[:: LABEL.groups + 1]]
    gaps, position = [], 0
    for index, piece in enumerate(pieces):
        start = bare.rfind(piece, position) if index == len(pieces) - 1 else bare.find(piece, position)
        if (
            start < 0
            or (index == 0 and is_whole and start > 0)
            or (index > 0 and piece and start == position)
        ):
            return None
        gaps.append((position, start))
        position = start + len(piece)
    if position != len(bare):
        return None
    places = [index for index, each in enumerate(text) if not each.isspace()]
    labelled = zip(LABEL.finditer(box), gaps[1:], strict=True)
    # Where one label follows another, the last is given the text of both.
    return {label[0]: text[places[a] : places[b - 1] + 1] if a < b else "" for label, (a, b) in labelled}
