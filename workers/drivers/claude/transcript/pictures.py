"""The data of an item's images, which an item itself only describes."""

from collections.abc import Iterator

from etabli.workers.drivers.claude.transcript.items import image_sources
from etabli.workers.drivers.claude.transcript.reader import Transcript
from etabli.workers.drivers.claude.transcript.rows import Block, Row, blocks_of, string_in


def sources_in(row: Row) -> Iterator[tuple[str, list[Block]]]:
    """After the id of each item to which the row gives images."""
    contents = [(row.uuid or "", row.blocks)]
    contents += [(string_in(block, "tool_use_id"), blocks_of(block.get("content"))) for block in row.blocks]
    if row.attachment:
        item = string_in(row.attachment, "source_uuid") or row.uuid or ""
        contents.append((item, blocks_of(row.attachment.get("prompt"))))
    return ((item, sources) for item, blocks in contents if (sources := image_sources(blocks)))


def sources_by_item(transcript: Transcript) -> dict[str, list[Block]]:
    return dict(each for row in transcript.rows_holding('"image"') for each in sources_in(row))
