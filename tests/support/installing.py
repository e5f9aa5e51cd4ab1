"""The package as people install it, outside the checkout."""

import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def _run(*command):
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)


def _copy_tree(copy):
    """The working tree as a repository of its own, with nothing built in it."""
    listed = subprocess.check_output(
        ["git", "ls-files", "-z", "-co", "--exclude-standard"], cwd=ROOT, text=True
    )
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "Copy"]):
        _run(*git, *arguments)


def install(folder, source, *flags):
    """From a `wheel` or a `git` address. Gives the command."""
    repository, venv = folder / "repository", folder / "venv"
    _copy_tree(repository)
    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        _run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, repository)
        (requirement,) = folder.glob("*.whl")
    _run(sys.executable, "-m", "venv", "--without-pip", venv)
    options = ["-q", "--python", venv / "bin/python", "-c", ROOT / "constraints.txt", *flags]
    _run(sys.executable, "-m", "uv", "pip", "install", *options, requirement)
    shutil.rmtree(repository)
    return venv / "bin/etabli"
