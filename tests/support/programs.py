"""The outside programs that the tests run. As a script, it installs those that are missing."""

import os
import shutil
import subprocess
import sys

FIREFOX = os.environ.get("FIREFOX", "firefox")

_DEBIAN_PACKAGES = {
    "nginx": "nginx-light",
    "gh": "gh",
    "git-lfs": "git-lfs",
    "ssh-keygen": "openssh-client",
    "bwrap": "bubblewrap",
    "socat": "socat",
    "sshd": "openssh-server",
    "ip": "iproute2",
    "nft": "nftables",
    FIREFOX: "firefox-esr",
}


def find(program):
    return shutil.which(program) or shutil.which(program, path="/usr/sbin")


def install_with_apt(*packages):
    """Does nothing where that would need a password, or where there is no apt."""
    if packages and os.geteuid() == 0 and shutil.which("apt-get"):
        subprocess.run(["apt-get", "update", "-qq"], check=False)
        subprocess.run(["apt-get", "install", "-y", "-qq", "--no-install-recommends", *packages], check=False)


def _missing():
    return [package for program, package in _DEBIAN_PACKAGES.items() if not find(program)]


if __name__ == "__main__":
    install_with_apt(*_missing())
    if missing := _missing():
        sys.exit(f"The tests need more programs. Install them with: sudo apt-get install {' '.join(missing)}")
