"""The package as people install it, outside the checkout. As a script, it installs the release."""

import fcntl
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[2]

# The commit of the last release. Its state, its live workers and its clients must work with the present code.
RELEASE = "97f1fe6758a705d5736e91d61d3d95186f6bfa33"
_RELEASE_FOLDER = ROOT / ".venv" / f"release-{RELEASE[:7]}"
_NO_RELEASE = (
    f"The released commit {RELEASE[:7]} is not in this repository's history."
    " If the clone is shallow, run `git fetch --unshallow`."
)


def _run(*command):
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)


def _copy_tree(copy):
    """Copies the working tree, with nothing built in it."""
    listed = subprocess.check_output(
        ["git", "ls-files", "-z", "-co", "--exclude-standard"], cwd=ROOT, text=True
    )
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)


def _install_in(venv, constraints, *arguments):
    if not venv.exists():
        _run(sys.executable, "-m", "venv", "--without-pip", venv)
    options = ["-q", "--python", venv / "bin/python", "-c", constraints]
    _run(sys.executable, "-m", "uv", "pip", "install", *options, *arguments)
    return venv / "bin/etabli"


def install(folder, source, *flags):
    """Installs the working tree from a `wheel` or a `git` address, and gives its command."""
    repository = folder / "repository"
    _copy_tree(repository)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "Copy"]):
        _run(*git, *arguments)
    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        _run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, repository)
        (requirement,) = folder.glob("*.whl")
    command = _install_in(folder / "venv", ROOT / "constraints.txt", *flags, requirement)
    shutil.rmtree(repository)
    return command


def released_command():
    """The release's `etabli`. The first caller installs it in .venv, and any other waits for that."""
    _RELEASE_FOLDER.mkdir(parents=True, exist_ok=True)
    with (_RELEASE_FOLDER / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (installed := _RELEASE_FOLDER / "installed").exists():
            _build_release()
            _install_release_in(_RELEASE_FOLDER / "venv", "--compile-bytecode")
            installed.touch()
    return _RELEASE_FOLDER / "venv/bin/etabli"


def _build_release():
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, stdout=subprocess.PIPE, check=False)
    assert archive.returncode == 0, _NO_RELEASE
    with tempfile.TemporaryDirectory() as source:
        subprocess.run(["tar", "-x", "-C", source], input=archive.stdout, check=True)
        _run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", _RELEASE_FOLDER, source)
        shutil.copy(Path(source, "constraints.txt"), _RELEASE_FOLDER)


def _install_release_in(venv, *flags):
    (wheel,) = _RELEASE_FOLDER.glob("*.whl")
    return _install_in(venv, _RELEASE_FOLDER / "constraints.txt", *flags, wheel)


def install_release(folder, *flags):
    """Installs the release once more, in a folder of the caller's, and gives its command."""
    released_command()
    return _install_release_in(folder / "venv", *flags)


def upgrade(folder):
    """Replaces the release's files with the working tree's, under any process that still runs them."""
    source = folder / "source"
    _copy_tree(source)
    # An editable installation serves the page that `make` has built. A wheel would build it again.
    shutil.copytree(ROOT / "web/dist", source / "web/dist")
    _install_in(folder / "venv", ROOT / "constraints.txt", "--editable", source)


if __name__ == "__main__":
    released_command()
