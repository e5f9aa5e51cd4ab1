"""The items of a conversation, the same whether it is live or read from a transcript."""

from typing import Any, Literal, get_args

from msgspec import Struct

from etabli.protocol.drivers import DEFAULT_AGENT


class _Item(Struct, frozen=True, tag_field="kind", tag=str.lower):
    id: str
    text: str


class Image(Struct, frozen=True):
    media_type: str
    bytes: int


class Prompt(_Item, frozen=True):
    """Prose that a person sent."""

    images: tuple[Image, ...] = ()
    # The agent took it in the middle of a turn.
    steered: bool = False


class Command(_Item, frozen=True):
    """A slash or `!` command."""


class Text(_Item, frozen=True):
    streaming: bool = False
    # Written for the person in the middle of the work, in place of reasoning.
    note: bool = False


class Thinking(_Item, frozen=True):
    streaming: bool = False


class Tool(_Item, frozen=True):
    """A call and its result. `text` is its target: the path, the command."""

    tool: str
    input: dict[str, Any]
    result: str | None = None
    failed: bool = False
    input_clipped: bool = False
    result_clipped: bool = False
    images: tuple[Image, ...] = ()
    # The person's answers, if the call was a question.
    answers: dict[str, str] | None = None
    # Set if the call `failed` because it was denied or interrupted, and not by an error of its own.
    stopped: Literal["denied", "interrupted"] | None = None
    # What a Write overwrote, unless that was long.
    replaced: str | None = None


NoticeCode = Literal[
    "interrupted",
    "api_error",
    "no_credentials",
    "compacted",
    "output",
    "task",
    "damaged",
    "info",
    "hook",
    "hook_failed",
    "blocked",
    "attachment",
    "timer",
    "not_stored",
]


# The `subject` of an `api_error` that is a usage limit.
USAGE_LIMIT = "usage_limit"
# The `subject` and the text of the `info` that marks where a spending cap stopped the agent.
SPENDING_CAP = "spending_cap"
STOPPED_AT_CAP = "Stopped here: the run has reached its spending cap."
# The `subject` of the `info` that marks where an agent began anew, with no memory of what is above.
FORGOTTEN = "forgotten"


class Notice(_Item, frozen=True):
    code: NoticeCode
    # The hook's name, or the attached file's.
    subject: str = ""
    images: tuple[Image, ...] = ()


Item = Prompt | Command | Text | Thinking | Tool | Notice


# What a person can answer to a request.
Verdict = Literal["allow", "always", "deny"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)


class Decision(Struct, frozen=True, kw_only=True):
    """How a request was settled."""

    id: str
    at: float
    # The call that asked, or else the item that was the thread's last. Empty if there was none.
    item: str
    tool: str
    # The path, the command or the question.
    text: str
    # `keyboard` is a terminal's own dialog, answered there. What was chosen shows in the call's result.
    answer: Literal["allow", "always", "deny", "expired", "keyboard"]
    message: str = ""
    device: str = ""
    # The label of the agent's own option that the answer stood for.
    option: str = ""


class TurnSummary(Struct, frozen=True, kw_only=True):
    """What a finished turn took."""

    # The item that began it: a prompt, a command, or the notice of a task or a timer.
    id: str
    # The last item that the agent added to it.
    item: str
    ended_at: float | None = None
    seconds: float | None = None
    # In US dollars, as the agent counted it. None if no run of Établi saw that figure.
    cost: float | None = None
    # The files that the agent's own editing tools changed, and how many more are not named.
    files: tuple[str, ...] = ()
    more_files: int = 0


class _Decided(Struct, frozen=True, kw_only=True):
    decisions: list[Decision] = []
    turns: list[TurnSummary] = []


class Window(_Decided, frozen=True):
    """Consecutive items. `earlier` says that the transcript holds more before them."""

    thread: list[Item]
    earlier: bool


class ReplayWindow(Window, frozen=True):
    session: str
    cwd: str | None
    # The transcript's size in bytes, by which a follower knows that it grew.
    size: int
    # Whether the transcript holds more after them.
    later: bool = False
    # False for a session that `claude --resume` takes by its id but does not list.
    listed_by_cli: bool = True
    title: str = ""
    agent: str = DEFAULT_AGENT
    # Whether `open` can make a copy of the session, whole or up to a prompt.
    can_fork: bool = True


class Slice(Struct, frozen=True):
    """Part of a long text: from `start` to `end` of its `size` bytes in UTF-8."""

    text: str
    start: int
    end: int
    size: int


class ImageData(Struct, frozen=True):
    media_type: str
    base64: str


def patched_paths(input: dict[str, Any]) -> list[str]:
    """The files of a `Patch`, each named once."""
    files = input.get("files")
    paths = (each.get("path") for each in files if isinstance(each, dict)) if isinstance(files, list) else ()
    return list(dict.fromkeys(each for each in paths if isinstance(each, str)))
