"""The built page, read once at start: no request ever names a path on disk."""

import hashlib
import re
import zlib
from pathlib import Path
from typing import NamedTuple

from etabli.supervisor.setup.errors import SetupError

# Resolved, since in a checkout the package is reached through a symlink.
BUILT_PAGE = Path(__file__).resolve().parents[2] / "web" / "dist"

_MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
    ".webmanifest": "application/manifest+json",
}
# The encodings that the page is stored in, the smallest first.
_ENCODINGS = {".br": "br", ".gz": "gzip"}
_PLAIN = "identity"
_GZIP_WINDOW_BITS = 16 + zlib.MAX_WBITS
# The files in assets/ are named after their content, so they never change. None of them is a document, so
# they do not need the page's long security policy.
_PART_HEADERS = [
    ("Cache-Control", "max-age=31536000, immutable"),
    ("Content-Security-Policy", "default-src 'none'"),
]
_SCREENS = re.compile(
    r"/(new|archived|settings|projects|active|schedules|usage|search"
    r"|compare|machines|devices|diagnostics|maintenance)?"
)
_REPLAY = re.compile(r"/replay/[^/]+")


class Asset(NamedTuple):
    headers: list[tuple[str, str]]
    # The content, by encoding. If the build has compressed it, the plain form is not kept, to save memory.
    forms: dict[str, bytes]

    @property
    def body(self) -> bytes:
        if (plain := self.forms.get(_PLAIN)) is not None:
            return plain
        return zlib.decompress(self.forms["gzip"], wbits=_GZIP_WINDOW_BITS)

    def response(self, accepted_encodings: str) -> tuple[list[tuple[str, str]], bytes]:
        for encoding, body in self.forms.items():
            if encoding != _PLAIN and encoding in accepted_encodings:
                return [*self.headers, ("Content-Encoding", encoding)], body
        return self.headers, self.body


def _read(file: Path, present: set[Path]) -> Asset:
    headers = [
        ("Content-Type", _MEDIA_TYPES.get(file.suffix, "application/octet-stream")),
        *(_PART_HEADERS if file.parent.name == "assets" else [("Cache-Control", "no-cache")]),
        ("Vary", "Accept-Encoding"),
    ]
    forms = {encoding: file.with_name(file.name + suffix) for suffix, encoding in _ENCODINGS.items()}
    if not all(form in present for form in forms.values()):
        forms = {_PLAIN: file}
    return Asset(headers, {encoding: form.read_bytes() for encoding, form in forms.items()})


class Assets:
    def __init__(self, folder: Path = BUILT_PAGE) -> None:
        present = set(folder.rglob("*.*"))
        files = (file for file in present if file.suffix not in _ENCODINGS)
        self._table = {f"/{file.relative_to(folder).as_posix()}": _read(file, present) for file in files}
        if (page := self._table.get("/index.html")) is None:
            raise SetupError(f"The page is not built in {folder}; run `make page`.")
        self.build = hashlib.sha256(page.body).hexdigest()[:12]
        # The page's addresses are relative, so that it works under any sub-path. A replay is one level down.
        self._replay = page._replace(forms={_PLAIN: page.body.replace(b'="./', b'="../')})

    def find(self, path: str) -> Asset | None:
        if _REPLAY.fullmatch(path):
            return self._replay
        return self._table.get("/index.html" if _SCREENS.fullmatch(path) else path)
