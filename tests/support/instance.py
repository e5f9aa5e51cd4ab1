"""One Établi, as real processes in a clean environment and a temporary home, on the scripted model."""

import collections
import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil

from etabli.ops.scripted.environment import clean_environment
from etabli.ops.scripted.server import ScriptedModel
from etabli.protocol.private.run_folder import journals_folder
from etabli.supervisor.processes.scan import environment_of, is_running
from tests.support.disk import SmallDisk
from tests.support.tab import Tab
from tests.support.waiting import PATIENCE, until

CHECKOUT_COMMAND = str(Path(sys.executable).with_name("etabli"))


class Sighted(psutil.Process):
    """With what it was when it was found: a CLI's helpers can be gone a moment later."""

    def __init__(self, pid, environment):
        super().__init__(pid)
        self.environment, self.run = environment, environment.get("ETABLI_RUN")
        self.command, self.parent_pid = self.cmdline(), self.ppid()


class Instance:
    def __init__(self, home, executable=None):
        self.home = Path(home).resolve()
        self.state = self.home / "etabli"
        self.claude = self.home / ".claude"
        self.log = self.home / "service.log"
        self.executable = str(executable or CHECKOUT_COMMAND)
        self.requests = collections.deque(maxlen=20)
        self.process = None
        self._launcher = []
        self._tabs = []
        self._resources = contextlib.ExitStack()
        self.model = self._resources.enter_context(ScriptedModel(on_request=self.requests.append))
        self.furnish()

    def furnish(self):
        """Gives an empty home what every test starts with."""
        self.requests.clear()
        self.env = clean_environment(self.home, self.model.port) | {"ETABLI_HOME": str(self.state)}
        self.project = self.folder("project")

    def folder(self, name):
        path = self.home / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def settings(self, content, folder=None):
        """Writes Claude Code's settings: the user's, or those of a project."""
        path = (folder or self.home) / ".claude" / "settings.json"
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(content))

    def own(self, resource):
        """Enters a context, which is left when the instance closes."""
        return self._resources.enter_context(resource)

    def small_disk(self, *paths, mebibytes=4):
        """Puts these on one disk that the test can fill. Once, and before the service starts."""
        disk = self.own(contextlib.closing(SmallDisk(self.folder("disk"), mebibytes)))
        for path in paths:
            disk.hold(path)
        self._launcher = [*disk.launcher, "env", f"--chdir={self.home}"]
        return disk

    def start(self, *flags, command="serve", launcher=()):
        with self.log.open("ab") as log:
            arguments = [*launcher, self.executable, command, "--port", "0", "--no-browser", *map(str, flags)]
            self.process = subprocess.Popen(
                [*self._launcher, *arguments],
                env=self.env,
                cwd=self.home,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        state = self.state / "demo" if command == "demo" else self.state
        until(lambda: self._published(state) or self.process.poll() is not None, "the service's start")
        assert self.process.poll() is None, self.log.read_text()
        self.port = self._published(state)["port"]
        self.secret = (state / "secret").read_text()
        self.url = f"http://127.0.0.1:{self.port}"
        # Once a client is welcomed, runs are adopted and signals are handled.
        Tab(self.port, self.secret).close()
        return self

    def _published(self, state):
        with contextlib.suppress(FileNotFoundError, ValueError):
            address = json.loads((state / "address.json").read_text())
            return address if address["pid"] == self.process.pid else None

    def signal(self, number):
        self.process.send_signal(number)
        return self.process.wait(PATIENCE)

    def freeze(self):
        """Returns once the supervisor has stopped."""
        self.process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, self.process.pid, os.WSTOPPED)

    def tab(self, **options):
        self._close_tabs_that(lambda tab: tab.closed)
        self._tabs.append(Tab(self.port, **{"secret": self.secret} | options))
        return self._tabs[-1]

    def spawn(self, *arguments, **popen):
        popen = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.home} | popen
        return subprocess.Popen([self.executable, *map(str, arguments)], env=self.env, **popen)

    def attempt(self, *arguments, stdin=b"", **popen):
        process = self.spawn(*arguments, stdin=subprocess.PIPE, **popen)
        out, err = process.communicate(stdin, timeout=2 * PATIENCE)
        return subprocess.CompletedProcess(arguments, process.returncode, out.decode(), err.decode())

    def run(self, *arguments, **options):
        """The output of a command that must succeed."""
        done = self.attempt(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def refused(self, *arguments, **options):
        """The one line of a command that must fail."""
        done = self.attempt(*arguments, **options)
        assert done.returncode != 0, done.stdout
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr.strip()

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def processes(self, run=None):
        """Those that this instance started, known by its home in their environment."""
        found = []
        for pid in psutil.pids():
            with contextlib.suppress(psutil.Error, OSError):
                environment = environment_of(psutil.Process(pid))
                if Path(environment.get("HOME", "/")).is_relative_to(self.home) and is_running(pid):
                    found.append(Sighted(pid, environment))
        return [process for process in found if run in (None, process.run)]

    def fork_parent(self):
        return next(each for each in self.processes() if each.command[-1].endswith("fork_parent"))

    def power_cut(self):
        """Freezes every process before it kills any, so that none sees another die."""
        known = [psutil.Process(self.process.pid)]
        with contextlib.suppress(psutil.Error):
            known += known[0].children(recursive=True)
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for find in (lambda: known, self.processes):
                for process in find():
                    with contextlib.suppress(psutil.Error):
                        process.send_signal(number)
        self.process.wait()
        self.kill_all()

    def kill_all(self, sparing=lambda process: False):
        while leftovers := [each for each in self.processes() if not sparing(each)]:
            for process in leftovers:
                with contextlib.suppress(psutil.Error):
                    process.kill()

    def last_asked(self):
        """The model's latest request for a turn. Those for a title or a summary offer no tools."""
        return next(each for each in reversed(self.requests) if each.get("tools"))

    def registry_files(self):
        return sorted(file.name for file in self.claude.glob("sessions/*"))

    def transcript(self, session):
        return next(self.claude.glob(f"projects/*/{session}.jsonl"))

    def decided(self, session):
        """The ids of the requests in the session's record of decisions."""
        file = self.state / "decisions" / f"{session}.jsonl"
        lines = file.read_text().splitlines() if file.exists() else []
        return [json.loads(line)["decision"]["id"] for line in lines]

    def until_stored(self, state):
        """The transcript runs behind the CLI, so a kill or a freeze can cost it the last prompt or call."""
        last = [item["id"] for item in state["thread"] if item["kind"] in ("prompt", "tool")][-1]
        name = f"{state['run']['session']}.jsonl"

        def files():
            return [*self.claude.glob(f"projects/*/{name}"), *journals_folder(self.state).glob(name)]

        until(lambda: any(last in each.read_text() for each in files()), f"{last} stored")

    def close_tabs(self, sparing=None):
        self._close_tabs_that(lambda tab: tab is not sparing)

    def _close_tabs_that(self, condition):
        for tab in list(filter(condition, self._tabs)):
            tab.close()
            self._tabs.remove(tab)

    def close(self):
        self.close_tabs()
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGKILL)
            self.process.wait()
        self.kill_all()
        self._resources.close()


@contextlib.contextmanager
def fresh_instance(executable=None):
    """Not started yet. Its home is short, since the CLI puts sockets in it."""
    with (
        tempfile.TemporaryDirectory(prefix="etabli-") as home,
        contextlib.closing(Instance(home, executable)) as instance,
    ):
        yield instance
