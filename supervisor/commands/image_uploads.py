"""Images that a client has sent, until its next message cites them."""

import itertools

from etabli.protocol.images import media_type_of
from etabli.protocol.limits import IMAGE_BYTES, MIB, PENDING_IMAGE_BYTES
from etabli.protocol.private.pipe import Attachment
from etabli.protocol.refusals import Refusal

# Added to each image's size, so that the limit on bytes also bounds the number of tiny images.
_OVERHEAD_BYTES = 1024


def checked_image(data: bytes) -> Attachment:
    if len(data) > IMAGE_BYTES:
        raise Refusal("bad_image", f"it is over {IMAGE_BYTES // MIB} MB")
    return Attachment(media_type_of(data), data)


class ImageUploads:
    def __init__(self) -> None:
        self._images: dict[str, Attachment] = {}
        self._bytes = 0
        self._ids = itertools.count(1)

    def add(self, data: bytes) -> str:
        image = checked_image(data)
        if self._bytes + len(data) > PENDING_IMAGE_BYTES:
            raise Refusal("limit", f"one message takes {PENDING_IMAGE_BYTES // MIB} MiB of images at most")
        id = f"image-{next(self._ids)}"
        self._images[id] = image
        self._bytes += len(data) + _OVERHEAD_BYTES
        return id

    def take(self, ids: tuple[str, ...]) -> tuple[Attachment, ...]:
        if len(set(ids) & self._images.keys()) != len(ids):
            raise Refusal("bad_image", "it was not sent on this connection, or is cited twice")
        images = tuple(self._images.pop(id) for id in ids)
        self._bytes -= sum(len(image.data) + _OVERHEAD_BYTES for image in images)
        return images
