"""The id of a block of text, which must be the same as it streams and once it is stored.

That is the API message's id and the block's index. But a gateway can give many messages one id. Their blocks
then go by their row's uuid, which is known only once the block is whole.
"""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from etabli.workers.drivers.claude.transcript.rows import Row

# A shorter id is a constant, a counter or a small random number, any of which comes round again.
_UNIQUE_ID_CHARS = 16

Place = TypeVar("Place")


def block_id(message_id: str, index: int) -> str:
    return f"{message_id}:{index}"


def can_be_unique(message_id: str) -> bool:
    return len(message_id) >= _UNIQUE_ID_CHARS


def id_in_row(row: Row, uuid: str, position: int) -> str:
    message_id = (row.message and row.message.id) or ""
    if can_be_unique(message_id) and not row.repeats_message_id and row.api_block_index is not None:
        return block_id(message_id, row.api_block_index + position)
    return block_id(uuid, position) if position else uuid


def is_from_the_api(row: Row) -> bool:
    return row.api_block_index is not None and row.message_key is not None


def repeats_id(row: Row, earlier: Row) -> bool:
    """Whether the row's message reuses the id of the message before. `earlier` is the previous API row."""
    if row.message_key == earlier.message_key:
        return earlier.repeats_message_id
    return bool(row.message and earlier.message and row.message.id == earlier.message.id)


def marked_backward(rows: Iterable[tuple[Row | None, Place]]) -> Iterator[tuple[Row | None, Place]]:
    """Sets `repeats_message_id` on rows read backward. Rows are held until the message before is read."""
    held: list[tuple[Row | None, Place]] = []
    message: list[Row] = []
    for row, place in rows:
        if row and is_from_the_api(row):
            if message and row.message_key != message[0].message_key:
                for later in message:
                    later.repeats_message_id = repeats_id(later, row)
                yield from held
                held, message = [], []
            message.append(row)
        if message:
            held.append((row, place))
        else:
            yield row, place
    yield from held
