"""A folder's path, as people paste it."""

import contextlib
import fcntl
import os
import re
import stat
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import trio

from etabli.protocol.refusals import Refusal
from etabli.protocol.text import well_formed

# Spaces, and the invisible marks that file managers put around a copied path.
_PADDING = " \t\r\n\u00a0\u200b\u200e\u200f\u202a\u202c\ufeff"
_QUOTES = ('""', "''", "``", "“”", "\u2018\u2019", "«»")
_FILE_URL = re.compile(r"file:(?://(?:localhost)?)?(?=[/\\])", re.IGNORECASE)
_MAC_PATH_BYTES = 1024


def resolve_folder(pasted: str, base: Path, home: Path) -> Path:
    """Tries each way to read the text until one names a folder. A relative path starts at `base`."""
    text = _unwrap(pasted)
    if not text:
        raise Refusal("folder_empty")
    # A name can really hold a quote, a final space or a backslash, so it is first taken as it is.
    for reading in (pasted, *_readings(text)):
        if "\0" not in reading and _exists(path := base / _with_home(reading, home)):
            return _checked(path)
    raise Refusal("folder_missing", well_formed(text))


async def find_folder(pasted: str, home: Path) -> Path:
    """Resolves the folder in a thread, since it can be on a mount that does not answer."""
    return await trio.to_thread.run_sync(resolve_folder, pasted, home, home, abandon_on_cancel=True)


def _unwrap(pasted: str) -> str:
    text = pasted.strip(_PADDING)
    while len(text) >= 2 and text[0] + text[-1] in _QUOTES:
        text = text[1:-1].strip(_PADDING)
    url = _FILE_URL.match(text)
    return unquote(text[url.end() :]) if url else text


def _readings(text: str) -> Iterator[str]:
    shell_unescaped = re.sub(r"\\(.)", r"\1", text)
    for reading in (text, text.replace("\\", "/"), shell_unescaped):
        yield reading
        yield unicodedata.normalize("NFC", reading)
        yield unicodedata.normalize("NFD", reading)


def _with_home(reading: str, home: Path) -> str:
    if reading.partition("/")[0] == "~":
        return f"{home}{reading[1:]}"
    # Path.expanduser would raise for an unknown ~user, where this leaves it as it is.
    return os.path.expanduser(reading)  # noqa: PTH111


def _exists(path: Path) -> bool:
    try:
        path.stat()
    except PermissionError as error:
        raise Refusal("folder_unreadable", well_formed(str(path))) from error
    except OSError:
        return False
    return True


def _checked(path: Path) -> Path:
    try:
        real = path.resolve()
        mode = real.stat().st_mode
    except OSError as error:  # A deleted working folder passes `stat`, but cannot be resolved.
        raise Refusal("folder_missing", well_formed(str(path))) from error
    name = well_formed(str(real))
    if not stat.S_ISDIR(mode):
        raise Refusal("folder_is_file", well_formed(str(path)))
    if name != str(real) or not os.access(real, os.R_OK | os.X_OK):
        raise Refusal("folder_unreadable", name)
    return _in_one_spelling(real)


def _in_one_spelling(folder: Path) -> Path:
    """Gives one spelling of the folder's path. A Mac's disk accepts any case and Unicode form, but sessions
    and trust are stored under the exact path."""
    with contextlib.suppress(OSError):
        folder = _as_on_disk(folder)
        composed = Path(unicodedata.normalize("NFC", str(folder)))
        if composed.samefile(folder) and composed.resolve() == composed:
            return composed
    return folder


def _as_on_disk(folder: Path) -> Path:
    """Asks macOS for the path as the disk spells it. Python's `resolve` keeps the case that was typed."""
    get_path = getattr(fcntl, "F_GETPATH", None)
    if get_path is None:
        return folder
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        written = fcntl.fcntl(descriptor, get_path, bytes(_MAC_PATH_BYTES))
    finally:
        os.close(descriptor)
    return Path(os.fsdecode(written.partition(b"\0")[0]))
