"""Hands a run's diff to a new run for review, and that run's findings back."""

import functools
import itertools
import re
import uuid

import msgspec
from msgspec.structs import replace

from etabli.protocol import commands
from etabli.protocol.attached import abridged
from etabli.protocol.limits import REVIEWED_TASK_CHARS
from etabli.protocol.private.queueing import check_length
from etabli.protocol.private.run_folder import Record
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.groups import Findings, UnifiedDiff
from etabli.protocol.run import Run
from etabli.protocol.text import fence_for
from etabli.protocol.thread import Command, Item, Prompt, Text
from etabli.supervisor.processes.helper import Helper
from etabli.supervisor.runs import edits
from etabli.supervisor.runs.lasting import LastingRun
from etabli.supervisor.runs.table import RunTable

_FINDINGS = uuid.UUID("b7a1e6a4-3f0c-4d0e-9a55-6f1d2c8e7b30")

# Claude Code attaches the file that a prompt names after an `@`, wherever it is, and asks nobody.
_MENTION = re.compile(r"(?<![\w\\])@")
_ABSOLUTE_MENTION = re.compile(rf"""{_MENTION.pattern}(?=[/~"])""")


class Conversation(msgspec.Struct):
    """The part of a run's state that is decoded here."""

    thread: list[Item]
    earlier: bool = False


def _without_outside_mentions(text: str) -> str:
    """Escapes each `@path` that could lead outside the folder, in text that a model wrote. Any other `@`
    stays, since a diff's decorators must read as code."""
    # Word by word: a pattern that looked ahead from each `@` would take quadratic time on a long line.
    words = re.split(r"(\s+)", text)
    return "".join((_MENTION if ".." in word else _ABSOLUTE_MENTION).sub(r"\\@", word) for word in words)


def _fenced(text: str, language: str = "") -> str:
    """Puts the text, with its mentions escaped, in a fence that it cannot close."""
    fence = fence_for(text)
    return f"{fence}{language}\n{_without_outside_mentions(text).rstrip(chr(10))}\n{fence}"


def review_message(text: str, task: str, diff: UnifiedDiff) -> str:
    parts = [text.strip()]
    if task:
        parts += ["Its task was:", _fenced(abridged(task, REVIEWED_TASK_CHARS))]
    if diff.text:
        parts += ["Its change, with paths from the repository's root:", _fenced(diff.text, "diff")]
    if diff.left_out:
        names = [*diff.left_out, *([f"and {diff.more:,} more"] if diff.more else [])]
        parts += [
            "There is no room here for its changes to these files, so read them:",
            _fenced("\n".join(names)),
        ]
    return "\n\n".join(filter(None, parts))


def task_in(conversation: Conversation, title: str) -> str:
    """The run's first prompt. If the snapshot no longer reaches back that far, the run's title."""
    prompts = (item.text for item in conversation.thread if isinstance(item, Prompt))
    return title if conversation.earlier else next(prompts, title)


def last_answer(thread: list[Item]) -> list[Text]:
    turn = itertools.takewhile(lambda item: not isinstance(item, Prompt | Command), reversed(thread))
    return [item for item in turn if isinstance(item, Text) and not item.note and item.text.strip()][::-1]


async def start_of(
    command: commands.StartReview, author: LastingRun, task: str, projects: Helper
) -> commands.Start:
    run = author.run
    diff = await projects.call(commands.ReadUnifiedDiff(run.run), run.cwd)
    if not diff.files:
        raise Refusal("no_review", "the run has changed no file")
    text = review_message(command.text, task, diff)
    check_length(text)
    return commands.Start(
        run.cwd,
        agent=command.agent,
        model=command.model,
        effort=command.effort,
        mode="default",
        trust=command.trust,
        agreed=command.agreed,
        text=text,
        prompt=command.prompt,
    )


async def open_reviewer(runs: RunTable, start: commands.Start, author: LastingRun, title: str) -> LastingRun:
    title = " ".join(title.split()) or f"Review: {author.run.title}".removesuffix(": ")
    return await runs.open(start, adjust=functools.partial(_as_reviewer, author.run, title))


def _as_reviewer(author: Run, title: str, record: Record) -> Record:
    run = record.summary.run
    # The reviewer of a sandboxed run is sandboxed too, since the diff can hold instructions from that agent.
    sandbox = author.sandbox and "sandbox" in run.capabilities
    named = replace(run, title=title, named=True, sandbox=sandbox, base=author.base)
    return edits.with_run(record, replace(named, reviews=author.work, group=author.group))


def findings_of(runs: RunTable, reviewer: Run, conversation: Conversation) -> Findings:
    if reviewer.reviews is None:
        raise Refusal("no_findings", "that run reviews no other")
    if reviewer.is_busy or reviewer.asking:
        raise Refusal("no_findings", "the reviewer is still at work")
    if not (answer := last_answer(conversation.thread)):
        raise Refusal("no_findings", "the reviewer has not answered")
    text = "\n\n".join(item.text.strip() for item in answer)
    # The id comes from the text, since the items' ids can change once they are read from the transcript.
    id = uuid.uuid5(_FINDINGS, f"{reviewer.work}\n{text}")
    return Findings(id=str(id), text=text, reviewed=runs.latest_of(reviewer.reviews).id)


def findings_message(text: str, findings: Findings) -> str:
    """Quoted, so that the agent can tell another model's words from the person's."""
    quoted = "\n".join(f"> {line}".rstrip() for line in _without_outside_mentions(findings.text).splitlines())
    message = f"{text.strip()}\n\n{quoted}".lstrip()
    check_length(message)
    return message
