"""A real repository with a bare remote on disk and worktrees for runs, with or without a service."""

import os
import subprocess
from pathlib import Path

import pytest

from etabli.protocol.refusals import Refusal
from etabli.protocol.run import Run
from etabli.workers.branches.position import Position
from etabli.workers.git.console import Console
from etabli.workers.jobs.work import carry_out
from tests.support.files import executable, put

LINES = "".join(f"line {number}\n" for number in range(1, 21))
FILES = {"cart.js": LINES, "price.js": LINES, "notes.md": "notes\n", ".gitignore": ".env\nnode_modules/\n"}
_IDENTITY = "[user]\nname = Zoé Martin\nemail = zoe@example.invalid\n[init]\ndefaultBranch = main\n"


class Tree:
    """One checkout."""

    def __init__(self, path, env, run=None):
        self.path, self.env, self.run = Path(path), env, run
        self.output = bytearray()

    def git(self, *arguments, check=True):
        command = ["git", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.path, env=self.env, capture_output=True, input=b"")
        assert not (check and done.returncode), done.stderr
        return os.fsdecode(done.stdout).rstrip("\n")

    def write(self, files):
        for name, content in files.items():
            put(self.path / name, content)
        return self

    def read(self, name):
        return (self.path / name).read_text()

    def edit(self, name, line, text):
        lines = self.read(name).splitlines()
        lines[line - 1] = text
        return self.write({name: "\n".join(lines) + "\n"})

    def commit(self, message="Work"):
        self.git("add", "-A")
        self.git("commit", "--no-verify", "-qm", message)
        return self

    def hook(self, name, script):
        return executable(self.path / self.git("rev-parse", "--git-path", "hooks") / name, script)

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")

    @property
    def status(self):
        return self.git("-c", "core.quotePath=false", "status", "--short", "-uall").splitlines()

    @property
    def position(self):
        return Position.of(self.path, self.run.base)

    def everything(self):
        """All that a refusal must leave as it was."""
        files = {
            str(file): file.read_bytes()
            for file in self.path.rglob("*")
            if file.is_file() and ".git" not in file.relative_to(self.path).parts
        }
        asked = (("ls-files", "--stage"), ("for-each-ref",), ("stash", "list"), ("worktree", "list"))
        return files, [self.git(*arguments) for arguments in asked]

    def do(self, command, console=None, **fields):
        """Carries out a job in this process."""
        console = console or Console(self.output.extend)
        return carry_out(console, self.run, command(run=self.run.run, **fields), lambda _: None)

    def refused(self, command, *watched, **fields):
        """Why the job is refused. It must have changed nothing here, nor in the `watched` checkouts."""
        before = [each.everything() for each in (self, *watched)]
        with pytest.raises(Refusal) as refusal:
            self.do(command, **fields)
        assert [each.everything() for each in (self, *watched)] == before
        return refusal.value.problem


class Shop:
    def __init__(self, home, env=None, files=FILES):
        self.home = Path(home).resolve()
        state = self.home / "etabli"
        self.env = env or {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "TMPDIR": str(self.home),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            "ETABLI_OWNER": str(state),
        }
        if env is None:
            (state / "runs").mkdir(parents=True)
        (self.home / ".gitconfig").write_text(_IDENTITY)
        self.main = self.tree(self.home / "project", "main", base=None).write(files)
        self.remote = Tree(self.home / "remote.git", self.env)
        self.main.git("init", "-q", "--template=")
        self.main.git("init", "-q", "--template=", "--bare", self.remote.path)
        self.main.commit("Start").git("remote", "add", "origin", self.remote.path)
        self.main.git("push", "-qu", "origin", "main")

    def tree(self, path, id, **fields):
        run = Run(run=id, cwd=str(path), repository=str(self.home / "project"), opened_at=0, **fields)
        return Tree(path, self.env, run)

    def worktree(self, branch="work", base="main"):
        path = self.home / "project.worktrees" / branch.replace("/", "-")
        self.main.git("worktree", "add", "-q", "--no-track", "-b", branch, path, base)
        return self.tree(path, path.name, base=base, worktree=branch, title="Round the prices")

    def colleague(self):
        self.main.git("clone", "-q", self.remote.path, self.home / "colleague")
        return Tree(self.home / "colleague", self.env)
