"""The formats of image that are passed on. The CLI would silently replace any other with a text note."""

import re

from etabli.protocol.refusals import Refusal

_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"(?s)RIFF....WEBP",
}
MEDIA_TYPES = tuple(_SIGNATURES)


def media_type_of(data: bytes) -> str:
    for media_type, signature in _SIGNATURES.items():
        if re.match(signature, data):
            return media_type
    raise Refusal("bad_image", "it is not a PNG, JPEG, GIF or WebP file")
