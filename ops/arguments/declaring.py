"""What every subject uses to declare its commands."""

import argparse
from collections.abc import Callable

ANY_MACHINE = "on this other machine; `any` picks one that has DIR's repository, and room"
ALL_MACHINES = "those of this other machine, or of `all`"


class Commands:
    """Adds commands to a parser. A handler is `module:function`, in ops/commands/."""

    def __init__(self, parser: argparse.ArgumentParser, metavar: str, *, required: bool = True) -> None:
        self._subparsers = parser.add_subparsers(metavar=metavar, required=required)

    def __call__(
        self, name: str, handler: str, summary: str, *, run: bool = False
    ) -> argparse.ArgumentParser:
        subparser: argparse.ArgumentParser = self._subparsers.add_parser(
            name, help=summary, description=summary
        )
        subparser.set_defaults(handler=handler)
        if run:
            subparser.add_argument("run", metavar="RUN")
        return subparser


def add_json_flag(*parsers: argparse._ActionsContainer) -> None:
    for parser in parsers:
        parser.add_argument("--json", action="store_true", help="for programs")


def add_machine_flag(parser: argparse.ArgumentParser, help: str = "on this other machine") -> None:
    # With a default, `schedule --machine NAME ls` would lose the name when `ls` is parsed.
    parser.add_argument("--machine", metavar="NAME", default=argparse.SUPPRESS, help=help)


def count_up_to(most: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {most:,}")
        return int(text)

    return count
