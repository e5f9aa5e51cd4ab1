"""The powers that a person has seen listed for a folder, and agreed to."""

import contextlib
import hashlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from etabli.protocol.private.disk import write_private
from etabli.protocol.text import well_formed


class _Agreement(msgspec.Struct, kw_only=True):
    version: int = 1
    # Never read: it tells a person which file to delete to take their consent back.
    folder: str
    powers: list[str]


def agreed_in(state: Path, folder: Path) -> set[str]:
    try:
        return set(msgspec.json.decode(_file(state, folder).read_bytes(), type=_Agreement).powers)
    except (OSError, ValueError):
        return set()


def remember_agreement(state: Path, folder: Path, powers: Iterable[str]) -> None:
    """If it cannot be written down, consent is asked for again."""
    file, known = _file(state, folder), agreed_in(state, folder)
    agreement = _Agreement(folder=well_formed(str(folder)), powers=sorted(known.union(powers)))
    with contextlib.suppress(OSError):
        file.parent.mkdir(mode=0o700, exist_ok=True)
        write_private(file, msgspec.json.encode(agreement))


def _file(state: Path, folder: Path) -> Path:
    return state / "agreed" / f"{hashlib.sha256(bytes(folder)).hexdigest()}.json"
