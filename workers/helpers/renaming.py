"""The process that renames a session which is not live. It keeps the SDK out of the history helper."""

import threading

from etabli.protocol.commands import Rename
from etabli.protocol.handlers import Handlers, handles
from etabli.protocol.private.disk import state_folder
from etabli.protocol.replies.history import Renamed
from etabli.workers.drivers.acp.journal.history import Journals
from etabli.workers.drivers.acp.journal.renaming import rename_journal
from etabli.workers.drivers.claude.renaming import import_sdk, rename
from etabli.workers.helpers.serving import Server

_renaming = threading.Lock()


class Renamer:
    @handles(Rename)
    def rename(self, command: Rename) -> Renamed:
        with _renaming:
            journal = Journals(state_folder()).find(command.session)
            return Renamed(rename_journal(journal, command.title) if journal else rename(command))


if __name__ == "__main__":
    import_sdk()
    Server(Handlers(Renamer())).serve()
