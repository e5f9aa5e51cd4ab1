"""The table of commands agrees with the handlers, the replies that are really sent, and the docs."""

import importlib
import inspect
import os
import pkgutil
import re
from collections import Counter
from pathlib import Path
from typing import get_args

import msgspec
import pytest

from etabli.ops.generate.reference import with_tables
from etabli.protocol import commands
from etabli.protocol.commands import COMMANDS
from etabli.protocol.drivers import CAPABILITIES, Capability
from etabli.protocol.handlers import Handlers, handles
from etabli.workers.drivers.catalogue import driver_class
from etabli.workers.run.driver import Driver
from etabli.workers.run.hosted_run import HostedRun
from etabli.workers.run.preparation import Preparation
from etabli.workers.run.prompts import Prompts
from tests.support.git import repository
from tests.support.tab import RefusedError

REFERENCE = (Path(__file__).parents[2] / "docs/reference/protocol.md").read_text()


def handled_in(*packages):
    """How many methods in these packages are marked with each row."""
    names = [
        each.name
        for package in packages
        for each in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}.")
    ]
    return Counter(
        row
        for module in map(importlib.import_module, names)
        for _, owner in inspect.getmembers(module, inspect.isclass)
        if owner.__module__ == module.__name__
        for method in vars(owner).values()
        if inspect.isfunction(method)
        for row in getattr(method, "rows", ())
    )


def rows_of(*owners):
    return [row for row in COMMANDS if issubclass(row, owners)]


@pytest.mark.parametrize(
    ("owners", "packages"),
    [
        ([commands.ServiceCommand], ["etabli.supervisor.commands"]),
        ([commands.ShellCommand], ["etabli.workers.shell"]),
        ([commands.HistoryCommand], ["etabli.workers.helpers.history", "etabli.workers.helpers.index"]),
        (
            [commands.ProjectCommand, commands.FolderCommand],
            ["etabli.workers.helpers.project", "etabli.workers.helpers.review"],
        ),
    ],
)
def test_every_command_has_exactly_one_handler_in_its_owner(owners, packages):
    handled = handled_in(*packages)
    assert {row: handled[row] for row in rows_of(*owners)} == dict.fromkeys(rows_of(*owners), 1)


# A driver that has one of these capabilities handles its commands itself.
PROMISED = {
    "screen": [commands.ReadTerminal, commands.WriteTerminal, commands.ResizeTerminal],
    "listings": [commands.ListCommands],
    "stop_command": [commands.StopCommand],
    "restore_files": [commands.PreviewRewind, commands.RestoreFiles],
    "controls": [commands.ListModels, commands.SetModel, commands.SetEffort],
    "rules": [commands.ListRules, commands.AddRule, commands.RemoveRule],
    "servers": [commands.ListServers, commands.ReconnectServer, commands.SwitchServer],
}


@pytest.mark.parametrize("name", CAPABILITIES)
def test_every_command_of_a_run_has_exactly_one_handler_unless_its_driver_lacks_the_capability(name):
    driver = driver_class(name)
    methods = [
        method
        for owner in (HostedRun, Prompts, Preparation, driver)
        for attribute, method in inspect.getmembers(owner, inspect.isfunction)
        # Those of the base class only say that the capability is lacking.
        if method is not vars(Driver).get(attribute)
    ]
    handled = Counter(row for method in methods for row in getattr(method, "rows", ()))
    lacking = [row for each, rows in PROMISED.items() if each not in CAPABILITIES[name] for row in rows]
    # The supervisor passes `rename` on to a session's live run.
    rows = [*rows_of(commands.WorkerCommand), commands.Rename]
    assert {row: handled[row] for row in rows} == {row: int(row not in lacking) for row in rows}


def test_the_supervisor_relays_the_commands_of_every_other_owner():
    relayed = tuple(handled_in("etabli.supervisor.commands"))
    assert rows_of(*relayed) == list(COMMANDS)


def test_a_row_s_own_handler_comes_before_its_owner_s_and_a_second_one_is_refused():
    class Some:
        @handles(commands.ServiceCommand)
        def any(self, command):
            return "any"

        @handles(commands.Ping)
        def ping(self, command, context):
            return context

    handlers = Handlers(Some())
    assert [handlers.call(each, "own") for each in (commands.Ping(), commands.Reload())] == ["own", "any"]
    with pytest.raises(TypeError, match="two handlers"):
        Handlers(Some(), Some())


def test_the_real_service_answers_every_command_with_its_type_or_refuses_it(service, tab):
    folder = str(repository(service, {"file": "one\n"}))
    run = tab.open(folder)
    prompt = tab.send(run, "Hello")
    session = tab.finish(run, prompt)["run"]["session"]
    (service.project / "file").write_text("two\n")
    values = {
        "run": run,
        "session": session,
        "prompt": prompt,
        "folder": folder,
        "cwd": folder,
        "path": "file",
    }
    values |= {"mode": "plan", "decision": "deny", "part": "input", "files": [], "columns": 80, "rows": 24}
    values |= {"log": 0, "pid": os.getpid(), "started_at": 0, "added": 0, "removed": 0}
    values |= {"effort": "low", "data": "", "rule": "WebSearch", "scope": "project", "on": True}
    # It is refused before ssh starts, so no host is called.
    values |= {"destination": "-nowhere"}
    values |= {"marks": {"roots": [], "remotes": [], "checkout": folder, "inner": "."}}
    last = [commands.Rewind, commands.Move, commands.Sleep, commands.Stop, commands.Archive]
    last += [commands.Finish, commands.Reload]
    refused = {}
    for row in [*(each for each in COMMANDS if each not in last), *last]:
        required = (field for field in msgspec.structs.fields(row) if field.required)
        fields = {each.name: values.get(each.name, 0 if each.type is int else "x") for each in required}
        try:
            value = tab.call(row.__struct_config__.tag, **fields)
        except RefusedError as refusal:
            refused[row] = refusal.code
        else:
            # Decoding would forgive a field too many or too few, so the reply is also encoded again.
            typed = msgspec.convert(value, row.reply_type())
            assert msgspec.json.decode(msgspec.json.encode(typed)) == value, row
    assert refused.pop(commands.Subscribe) == "bad_message", "its endpoint is no address"
    assert [
        row for row, code in refused.items() if code in ("internal", "bad_message", "other_version")
    ] == []
    assert len(refused) < len(COMMANDS) / 3, refused


def test_every_command_is_described_and_the_reference_has_not_drifted():
    assert [row for row in COMMANDS if not row.__doc__] == []
    assert with_tables(REFERENCE) == REFERENCE, "run `make types`"
    assert [row for row in COMMANDS if f"\n| `{row.__struct_config__.tag}` |" not in REFERENCE] == []


def test_the_reference_says_what_each_driver_can_do():
    table = REFERENCE.partition("| Capability | Means |")[2].partition("\n\n")[0]
    heading, _, *lines = table.splitlines()
    drivers = re.findall("`(.+?)`", heading)
    rows = {line.split("`")[1]: line.split("|")[3:-1] for line in lines}
    assert set(rows) == set(get_args(Capability))
    documented = {
        driver: {name for name, cells in rows.items() if cells[column].strip()}
        for column, driver in enumerate(drivers)
    }
    assert documented == {driver: set(capabilities) for driver, capabilities in CAPABILITIES.items()}
