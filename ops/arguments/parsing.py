"""Reads the command line."""

import argparse
from collections.abc import Sequence
from typing import NoReturn

from etabli.ops.arguments import (
    branches,
    folders,
    groups,
    history,
    machines,
    opening,
    runs,
    schedules,
    service,
)
from etabli.ops.arguments.declaring import Commands
from etabli.ops.version import VERSION
from etabli.protocol.thread import VERDICTS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}; see `{self.prog} --help`.\n")


def _parser(*, only_service: bool = False) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="etabli", description="Drive Claude Code and other coding agents from any browser tab."
    )
    parser.add_argument("--version", action="version", version=f"etabli {VERSION}", help="print the version")
    parser.set_defaults(machine=None)
    command = Commands(parser, "COMMAND", required=False)
    others = () if only_service else (opening, runs, folders, branches, groups, schedules, machines, history)
    for subject in (service, *others):
        subject.add_commands(command)
    return parser


def parse(arguments: Sequence[str]) -> argparse.Namespace:
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = ["serve", *arguments]
    # Describing every other command would take a twentieth of the service's start.
    parser = _parser(only_service=arguments[0] == "serve")
    options, rest = parser.parse_known_args(arguments)
    # argparse closes a list of paths at the first flag, so it leaves over those that follow `--message`.
    dashes = rest.index("--") if "--" in rest else len(rest)
    if "paths" in options and not any(each.startswith("-") for each in rest[:dashes]):
        options.paths = [*options.paths, *rest[:dashes], *rest[dashes + 1 :]]
    elif "decision" in options and options.decision is None and len(rest) == 1 and rest[0] in VERDICTS:
        options.decision = rest[0]  # argparse also leaves over a decision that follows a flag.
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if "decision" in options and options.decision is None and options.option is None:
        parser.error("answer needs a decision (allow, always or deny), or --option")
    return options
