"""Names a session whose run is not awake. A worker names its own, through its writer."""

from pathlib import Path

from msgspec.structs import replace

from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.acp.journal.appending import Appender
from etabli.workers.drivers.acp.journal.lines import encode_line
from etabli.workers.drivers.acp.journal.thread import StoredThread
from etabli.workers.text.titles import checked_name


def rename_journal(path: Path, title: str) -> str:
    """Returns the name as it was stored."""
    name, file = checked_name(title), Appender(path)
    with StoredThread.open(path) as stored:
        file.add(encode_line(replace(stored.facts, name=name)))
    try:
        file.write()
    except OSError as error:
        raise Refusal("not_renamed", error.strerror) from error
    file.sync()
    return name
