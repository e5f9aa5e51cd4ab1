"""The process that renames a session which is not live. It keeps the SDK out of the history helper."""

import threading

from etabli.protocol.commands import Rename
from etabli.protocol.handlers import Handlers, handles
from etabli.protocol.replies.history import Renamed
from etabli.workers.drivers.claude.renaming import import_sdk, rename
from etabli.workers.helpers.serving import Server

_renaming = threading.Lock()


class Renamer:
    @handles(Rename)
    def rename(self, command: Rename) -> Renamed:
        with _renaming:
            return Renamed(rename(command))


if __name__ == "__main__":
    import_sdk()
    Server(Handlers(Renamer())).serve()
