"""The message of a commit, a merge or a pull request."""

import contextlib
import tempfile
from collections.abc import Iterator

from etabli.protocol.text import well_formed
from etabli.workers.branches.position import Position
from etabli.workers.git.command import git, split_entries

_COMMITS_LISTED = 50


def plain_message(message: str) -> str:
    """Without what a pasted text can bring, and git or a forge would keep or refuse."""
    return message.removeprefix("\ufeff").replace("\r\n", "\n").replace("\0", "")


@contextlib.contextmanager
def message_file(message: str) -> Iterator[str]:
    with tempfile.NamedTemporaryFile(prefix="etabli-message-") as file:
        file.write(plain_message(message).encode(errors="surrogateescape"))
        file.flush()
        yield file.name


def propose_message(at: Position, title: str) -> str:
    """A lone commit's own message, or else the run's title over the subjects of its commits."""
    messages: list[str] = []
    if at.base and at.head:
        flags = ("--no-merges", "--reverse", "--no-commit-header", f"--max-count={_COMMITS_LISTED}")
        output = git(at.root, "rev-list", *flags, "--format=%B%x00", f"{at.base.commit}..{at.head}")
        messages = [message.strip() for message in split_entries(output)]
    subjects = "\n".join(f"- {message.partition(chr(10))[0]}" for message in messages)
    proposed = messages[0] if len(messages) == 1 else f"{title or at.branch or ''}\n\n{subjects}"
    return str(well_formed(proposed.strip()))
