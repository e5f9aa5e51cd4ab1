"""The process that renames a session which is not live. It keeps the SDK out of the history helper."""

import msgspec

from etabli.protocol.commands import Rename
from etabli.protocol.private.pipe import Call
from etabli.workers.drivers.claude.renaming import rename
from etabli.workers.drivers.claude.sdk.light_import import import_sdk
from etabli.workers.helpers.serving import serve


def _answer(call: Call) -> object:
    return {"title": rename(msgspec.json.decode(call.command, type=Rename))}


if __name__ == "__main__":
    import_sdk()
    serve(_answer)
