"""The commands on a run's folder: its shells, previews, setup and files."""

import argparse

from etabli.ops.arguments.declaring import Commands, add_json_flag, count_up_to


def _add_shell_flags(shell: argparse.ArgumentParser) -> None:
    choice = shell.add_mutually_exclusive_group().add_argument
    choice("--new", action="store_true", help="open another, even if the run has one")
    choice("--id", metavar="SHELL", help="use this one")
    choice("--command", metavar="TEXT", help="run only this")
    choice("--script", metavar="NAME", help="run this script of .etabli.toml")
    choice("--close", metavar="SHELL", help="end one, with all that runs in it")
    choice("--list", action="store_true", help="list the run's shells")
    shell.add_argument("--tell", action="store_true", help="with --command: send its output to the agent")
    shell.add_argument("--json", action="store_true", help="list them, for programs")


def add_commands(command: Commands) -> None:
    command(
        "attach", "attach:attach", "use a terminal run from this shell; Ctrl-] leaves it running", run=True
    )
    _add_shell_flags(
        command("shell", "shells:shell", "use a shell in a run's folder; Ctrl-] leaves it running", run=True)
    )
    preview = command("preview", "shells:preview", "list a run's ports, or print a link to one", run=True)
    preview.add_argument("port", metavar="PORT", type=count_up_to(65535), nargs="?")
    add_json_flag(preview)

    setup = command("setup", "setup:setup", "follow a worktree's setup, or go on after it failed", run=True)
    setup.add_argument(
        "choice",
        nargs="?",
        choices=("retry", "skip", "mend"),
        help="run it again, go on without it, or ask the agent to mend it",
    )
    files = command("files", "files:files", "list a folder of a run, or print one of its files", run=True)
    files.add_argument("path", metavar="PATH", nargs="?", default="", help="from the run's folder")
    add_json_flag(files)
    command("trust", "setup:trust", "agree to the commands of a run's .etabli.toml, and print them", run=True)
