"""Turns the flags of `open` into the fields of an opening, for every command that takes them."""

from argparse import Namespace
from typing import Any

import msgspec

from etabli.ops.arguments.limits import limit_choices
from etabli.ops.client.connection import Client, TooOld
from etabli.ops.errors import CommandError
from etabli.protocol.commands import (
    Open,
    Opening,
)

# The fields of `open` that the first release knows. Its welcome does not list them.
_FIRST_CHOICES = ("folder", "resume", "fork", "mode", "model", "trust", "terminal", "worktree", "before")


def opening_fields(options: Namespace) -> dict[str, Any]:
    """The folders stay as they were typed: `places.in_place` resolves them once it knows the machine."""
    if options.fork and options.resume is None:
        raise CommandError("--fork needs the session to copy, given with --resume.")
    if options.before and not options.fork:
        raise CommandError("--before goes with --resume and --fork.")
    if options.worktree is not None and options.new_worktree:
        raise CommandError("--worktree names the branch and --new-worktree chooses it; give only one.")
    if options.base is not None and options.worktree is None and not options.new_worktree:
        raise CommandError("--base goes with --worktree or --new-worktree.")
    # Most flags have the name of the command's field.
    flags = {name: value for name, value in vars(options).items() if name in Open.__struct_fields__}
    return (
        flags
        | limit_choices(options)
        | {
            "extra_folders": tuple(options.add_dir),
            "variables": dict(options.env),
        }
    )


def refuse_unknown_choices(client: Client, opening: Opening[Any]) -> None:
    """Refuses a choice that the service does not know, as when it was not reloaded after an upgrade. The
    service would ignore the choice, and could open the run with no sandbox or no cap."""
    known = client.welcome.choices or _FIRST_CHOICES
    for name in msgspec.to_builtins(opening):
        if name in Open.__struct_fields__ and name not in known:
            if client.machine:
                raise TooOld(client.machine, f"would ignore {flag_of(name)}")
            raise CommandError(
                f"The service is older than this command, and would ignore {flag_of(name)}; "
                "run `etabli reload` first."
            )


def flag_of(choice: str) -> str:
    return {"extra_folders": "--add-dir", "variables": "--env"}.get(choice) or f"--{choice.replace('_', '-')}"
