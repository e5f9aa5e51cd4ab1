"""Whether the git that runs would use is recent enough."""

import re
import subprocess
from collections.abc import Mapping

from etabli.protocol.replies.diagnostics import Finding

_OLDEST = (2, 34)
_SECONDS = 10


def check_git(variables: Mapping[str, str]) -> Finding:
    oldest = ".".join(map(str, _OLDEST))
    remedy = f"Install git {oldest} or later: Changes and worktrees need it."
    try:
        said = subprocess.check_output(["git", "--version"], env=variables, timeout=_SECONDS, text=True)
    except (OSError, subprocess.SubprocessError):
        return Finding("Git", "It is not found, or cannot be run.", remedy)
    found = re.search(r"(\d+)\.(\d+)\S*", said)
    version = found[0] if found else said.strip()
    if found is None or (int(found[1]), int(found[2])) < _OLDEST:
        return Finding("Git", f"git {version} is too old.", remedy)
    return Finding("Git", f"git {version} (the oldest that works is {oldest})")
