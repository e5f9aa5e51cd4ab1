"""The process that renames a session which is not live. It keeps the SDK out of the history helper."""

from etabli.protocol.commands import Rename
from etabli.protocol.handlers import Handlers, handles
from etabli.protocol.replies.history import Renamed
from etabli.workers.drivers.claude.renaming import rename
from etabli.workers.drivers.claude.sdk.light_import import import_sdk
from etabli.workers.helpers.serving import serve


class Renamer:
    @handles(Rename)
    def rename(self, command: Rename) -> Renamed:
        return Renamed(rename(command))


if __name__ == "__main__":
    import_sdk()
    serve(Handlers(Renamer()))
