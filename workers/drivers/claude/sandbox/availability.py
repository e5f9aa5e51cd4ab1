"""Whether this machine can start the sandbox, and the remedy if it cannot."""

import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from etabli.protocol.refusals import Refusal
from etabli.protocol.text import last_line

_SECONDS = 10
_APPARMOR = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_TRIAL = ("--unshare-user", "--unshare-pid", "--unshare-net", "--ro-bind", "/", "/", "--proc", "/proc")


def check_available(variables: Mapping[str, str]) -> None:
    if sys.platform == "darwin":
        return  # Its sandbox is part of the system.
    bwrap, socat = (shutil.which(name, path=variables.get("PATH")) for name in ("bwrap", "socat"))
    if not (bwrap and socat):
        missing = "socat" if bwrap else "bubblewrap"
        raise Refusal("no_sandbox", f"{missing} is missing; install the packages bubblewrap and socat")
    try:
        trial = subprocess.run(
            [bwrap, *_TRIAL, "/bin/sh", "-c", ":"], env={}, capture_output=True, timeout=_SECONDS, check=False
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Refusal("no_sandbox", f"{bwrap} cannot be run; install bubblewrap again") from error
    if trial.returncode:
        raise _explained(last_line(trial.stderr.decode(errors="replace")))


def _explained(said: str) -> Refusal:
    if _APPARMOR.exists() and _APPARMOR.read_text().strip() == "1":
        return Refusal(
            "no_sandbox", f"AppArmor stops bubblewrap ({said}); give bwrap a profile that allows userns"
        )
    return Refusal(
        "no_sandbox",
        f"bubblewrap cannot start ({said}); allow user namespaces, in the kernel or in the container",
    )
