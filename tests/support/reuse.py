"""Passes a started service from one test to the next, since its imports are a third of a short test's cost.

The next test gets it only if all that the last one did can be undone. Otherwise it gets a new one.
"""

import contextlib
import shutil

from tests.support.instance import fresh_instance

# Any other fixture may prepare the home or the environment before the service starts.
_PLAIN_FIXTURES = {"instance", "spare", "service", "tab", "run", "request"}
_PLAIN_FIXTURES |= {"subject", "driver", "open_run", "capabilities", "playwright", "browser", "visit", "page"}
_PLAIN_FIXTURES |= {"host", "shared_hub", "pytestconfig"}
# The other folders test the service's own life.
_FOLDERS = {"browser", "drivers", "terminal", "workers"}
# In the state folder: what a service has from its start, and what it reads afresh. It may remember the rest.
_KEPT = {"secret", "address.json", "supervisor.lock", "runs", "notified"}
_READ_AFRESH = ("costs", "decisions", "history-", "journals", "turns")


def can_reuse(test):
    fixtures = set(test.fixturenames) - set(test.callspec.params if hasattr(test, "callspec") else ())
    is_plain = "service" in fixtures and fixtures <= _PLAIN_FIXTURES
    return is_plain and test.path.parent.name in _FOLDERS and not test.get_closest_marker("new_service")


class Spare:
    def __init__(self):
        self._kept = None

    @contextlib.contextmanager
    def lent(self, has_passed):
        if self._kept is None:
            owner = contextlib.ExitStack()
            self._kept = owner, owner.enter_context(fresh_instance()).start()
        (owner, instance), self._kept = self._kept, None
        with owner:
            before = instance.process, dict(instance.env), instance.model.author
            yield instance
            is_same = before == (instance.process, instance.env, instance.model.author)
            if has_passed() and is_same and instance.process.poll() is None and _emptied(instance):
                self._kept = owner.pop_all(), instance

    def close(self):
        if self._kept:
            self._kept[0].close()


def _emptied(instance):
    if not all(each.name in _KEPT or each.name.startswith(_READ_AFRESH) for each in instance.state.iterdir()):
        return False
    instance.close_tabs()
    tab = instance.tab()
    for archiving in [tab.post("archive", run=run["run"]) for run in tab.call("list_runs", which="all")]:
        tab.reply(archiving)
    instance.kill_all(sparing=lambda process: _is_reused(instance, process))
    kept = {instance.log, instance.state, *(instance.state / name for name in _KEPT)}
    for path in {*instance.home.iterdir(), *instance.state.iterdir()} - kept:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    instance.furnish()
    return True


def _is_reused(instance, process):
    supervisor = instance.process.pid
    is_fork_parent = process.parent_pid == supervisor and "etabli.workers.fork_parent" in process.command
    return process.pid == supervisor or is_fork_parent
