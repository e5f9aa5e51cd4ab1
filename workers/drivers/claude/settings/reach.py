"""What a run's agent can reach outside its folder: the extra folders, and the files that it was sent."""

import os

from etabli.protocol.private.run_folder import RunFolder
from etabli.protocol.run import Run
from etabli.workers.drivers.claude.settings.rules import spelled

_AS_LITERALS = str.maketrans({mark: f"\\{mark}" for mark in "\\*?[]"})


def attachments_rule(run: Run, folder: RunFolder) -> str:
    """The rule that lets the agent read its attachments. As an extra folder, they could be written to too."""
    path = os.path.realpath(folder.sibling(run.work).attachments)
    literal = path.translate(_AS_LITERALS)
    return spelled("Read", f"/{literal}/**")


def permissions_of(run: Run, folder: RunFolder) -> dict[str, object]:
    """The run's permissions as settings. Given that way, an extra folder only has its files opened.

    `--add-dir` would also load its skills, commands, agents and plugins, to which nobody has agreed.
    """
    return {"allow": [attachments_rule(run, folder)], "additionalDirectories": run.extra_folders}
