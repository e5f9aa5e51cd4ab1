"""The commands that compare runs, keep one, and have one reviewed."""

import argparse
from typing import Any

from etabli.ops.arguments.declaring import Commands, add_json_flag
from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.modes import EFFORTS

_AGENT_AND_MODEL = "NAME[:MODEL]"


def _agent_and_model(text: str) -> tuple[str, str | None]:
    """Splits at the first colon: a model's name can hold one, and an agent's cannot."""
    agent, _, model = text.partition(":")
    if not agent:
        raise argparse.ArgumentTypeError("must be an agent's name, such as codex or claude:opus")
    return agent, model or None


class _AddAgent(argparse.Action):
    def __call__(self, _: argparse.ArgumentParser, options: argparse.Namespace, value: Any, *__: Any) -> None:
        options.agents = [*options.agents, value]
        if len(options.agents) > 1:
            options.handler = "groups:start_group"


def add_agents_flag(starter: argparse.ArgumentParser, help: str) -> None:
    starter.add_argument(
        "--agent",
        dest="agents",
        action=_AddAgent,
        type=_agent_and_model,
        default=[],
        metavar=_AGENT_AND_MODEL,
        help=f"{help}; repeat it to start a run on each, in worktrees to compare",
    )


def add_commands(command: Commands) -> None:
    compare = command("compare", "groups:compare", "compare the runs that one prompt started", run=True)
    compare.add_argument("path", nargs="?", metavar="PATH", help="show what each did to this file")

    keep = command("keep", "keep:keep", "merge a run, and finish the others of its group", run=True)
    keep.add_argument("-m", "--message", default="", metavar="TEXT", help="default: the run's title")
    how = keep.add_mutually_exclusive_group().add_argument
    how("--squash", action="store_true", help="as one commit")
    how("--no-merge", action="store_true", help="leave it as it is, as for a pull request")
    keep.add_argument("--discard", action="store_true", help="do not commit the others' files: lose them")
    keep.add_argument("--force", action="store_true", help="stop the others, and lose what no commit holds")
    keep.add_argument("--no-teardown", action="store_true", help="do not run the teardown of .etabli.toml")
    keep.add_argument("--dry-run", action="store_true", help="only say what would be done")

    review = command("review", "reviews:review", "have an agent review a run's diff, in a new run", run=True)
    review.add_argument(
        "--agent",
        dest="reviewer",
        type=_agent_and_model,
        default=(DEFAULT_AGENT, None),
        metavar=_AGENT_AND_MODEL,
        help=f"the reviewer (default: {DEFAULT_AGENT})",
    )
    review.add_argument("--effort", choices=EFFORTS, help="default: the one in the agent's settings")
    review.add_argument("-m", "--message", metavar="TEXT", help="what to ask of it; - reads it from stdin")
    review.add_argument("--trust", action="store_true", help="agree to what the folder changes or runs")
    review.add_argument("--wait", action="store_true", help="stream its findings")

    findings = command("findings", "reviews:findings", "print a reviewer's findings", run=True)
    findings.add_argument("--send", action="store_true", help="send them to the run that was reviewed")
    findings.add_argument("-m", "--message", metavar="TEXT", help="with --send: the words before them")
    add_json_flag(compare, findings)
