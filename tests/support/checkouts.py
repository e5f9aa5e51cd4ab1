"""A real repository with no service, for the tests that call the code on git directly."""

import os
import subprocess

from etabli.workers.git.checkout import Checkout
from etabli.workers.git.snapshots import snapshot
from etabli.workers.git.undo import UndoLog
from etabli.workers.helpers.review.reverting import reverted
from etabli.workers.helpers.review.tree_difference import TreeDifference
from tests.support.files import put


def keep_git_to(home, monkeypatch):
    """From here on, git reads the configuration of this home alone."""
    for name in [name for name in os.environ if name.startswith(("GIT_", "XDG_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")


class Repository:
    def __init__(self, root, files=None):
        self.root = root
        self.log = UndoLog(root.with_name(f"{root.name}.undo"))
        root.mkdir(parents=True)
        self.git("init", "-qb", "main")
        if files:
            self.commit(files)

    def git(self, *arguments, **variables):
        command = ["git", *map(str, arguments)]
        return subprocess.check_output(
            command, cwd=self.root, env=os.environ | variables, stderr=subprocess.PIPE
        )

    def write(self, files):
        """None deletes a file."""
        for name, content in files.items():
            if content is None:
                (self.root / name).unlink()
            else:
                put(self.root / name, content)

    def commit(self, files):
        self.write(files)
        self.git("add", "--all")
        self.git("commit", "-qm", "Work", "--allow-empty")

    def read(self, name):
        return (self.root / name).read_bytes()

    def uncommitted(self, ignore_whitespace=False):
        checkout = Checkout(self.root)
        return TreeDifference(checkout, checkout.committed_tree(), snapshot(checkout), ignore_whitespace)

    def counts(self, ignore_whitespace=False):
        files = self.uncommitted(ignore_whitespace).files()
        return {each.path: each.opaque or (each.added, each.removed) for each in files}

    def revert(self, path, replacements=None, ignore_whitespace=False):
        """Gives the id by which to undo it."""
        difference = self.uncommitted(ignore_whitespace)
        files = reverted(difference, path, difference.change(path).version, replacements)
        return self.log.write("revert", files)
