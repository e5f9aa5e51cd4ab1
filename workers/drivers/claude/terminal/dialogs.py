"""Which request a dialog on the screen stands for. No I/O.

The transcript has the open calls of the main thread, typed and unwrapped. When just one of them fits the
screen, the card shows that call. Otherwise it shows what the screen does, or only that something waits.
"""

import re
import textwrap
from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple

import msgspec

from etabli.protocol.modes import Mode
from etabli.protocol.requests import Grant, Request
from etabli.workers.drivers.claude.live.asking import request_for
from etabli.workers.drivers.claude.terminal.view import Dialog, Option, View, squashed
from etabli.workers.drivers.claude.transcript.rows import Call

TRUST_YES = "Yes, I trust this"
SUBMIT_ANSWERS = "Submit answers"

_TOOLS = {
    "Bash command": "Bash",
    "Create file": "Write",
    "Overwrite file": "Write",
    "Edit file": "Edit",
    "Read file": "Read",
}
_TITLE = re.compile(r"(.*?)(?: · from (?:the )?(.*?))?(?: +\d+ of \d+)?")
_PLAN_LABELS: dict[Mode, tuple[str, ...]] = {
    "default": ("Yes, manually approve edits", "Yes, and switch to default"),
    "auto": ("Yes, and use auto mode",),
    "acceptEdits": ("Yes, auto-accept edits",),
}
_REMEMBERING = ("Yes, and don't ask again", "Yes, and always allow", "Yes, allow reading")
_ACCEPTING_EDITS = "Yes, and switch to accept edits"


class _Question(msgspec.Struct):
    question: str
    options: list[dict[str, Any]]


class Sighting(NamedTuple):
    # Stays the same for as long as the dialog does, whatever the terminal's width.
    identity: str
    request: Request


def only(options: Sequence[Option], fits: Callable[[str], bool]) -> Option | None:
    found = [option for option in options if fits(squashed(option.label))]
    return found[0] if len(found) == 1 else None


def labelled(dialog: Dialog, *starts: str) -> Option | None:
    return only(dialog.options, lambda label: label.startswith(tuple(map(squashed, starts))))


def plan_option(dialog: Dialog, mode: Mode) -> Option | None:
    return labelled(dialog, *_PLAN_LABELS.get(mode, ()))


def always_option(dialog: Dialog) -> Option | None:
    return labelled(dialog, *_REMEMBERING) or labelled(dialog, _ACCEPTING_EDITS)


def question_shown(dialog: Dialog, input: dict[str, Any]) -> int | None:
    """The index of the question on screen. Past the last is the review of the answers."""
    if not dialog.question.startswith("Ask"):
        return None
    try:
        questions = msgspec.convert(input.get("questions"), list[_Question])
    except msgspec.ValidationError:
        return None  # The transcript has a call before the CLI has checked it.
    heading = squashed(dialog.question)
    if dialog.options[0].label == SUBMIT_ANSWERS and len(questions) > 1:
        return len(questions)
    fitting = [
        (len(each.question), n)
        for n, each in enumerate(questions)
        if heading.endswith(squashed(each.question))
    ]
    return max(fitting)[1] if fitting else None


def shows(dialog: Dialog, tool: str, input: dict[str, Any], cwd: str) -> bool:
    """Whether the dialog can be the one for this call."""
    if tool == "AskUserQuestion":
        return question_shown(dialog, input) is not None
    if tool == "ExitPlanMode":
        return plan_option(dialog, "default") is not None and not dialog.head
    if not dialog.is_whole or _tool_of(dialog)[0] != tool:
        return False
    if tool == "Bash":
        # Only where a line ends can the screen have added or dropped a space.
        lines = (r"\s+".join(map(re.escape, line.split())) for line in _target(dialog).split("\n"))
        return re.fullmatch(r"\s*".join(filter(None, lines)), str(input.get("command")).strip()) is not None
    # The screen shows the path from the folder that the agent's shell is in, which we do not know.
    path, shown = squashed(str(PurePath(cwd, str(input.get("file_path"))))), squashed(_target(dialog))
    return path == shown or (shown[:1] != "/" and path.endswith("/" + re.sub(r"^(~/|(\.\./)+)", "", shown)))


def sight_dialog(view: View, calls: Sequence[Call], cwd: str) -> Sighting:
    """The request that the screen shows, when the registry says that the CLI waits on a call."""
    dialog = view.dialog
    if (
        view.box
        and view.says("It shows once you send or clear")
        and [call.tool for call in calls] == ["ExitPlanMode"]
    ):
        # A draft hides a plan's dialog entirely. The dialog is checked once the draft is set aside.
        return Sighting(
            calls[0].id,
            request_for(calls[0].tool, calls[0].input, call=calls[0].id, modes=("default", "auto")),
        )
    if dialog is None:
        return sight_unknown()
    tool, agent = _tool_of(dialog)
    fitting = [call for call in calls if agent is None and shows(dialog, call.tool, call.input, cwd)]
    if len(fitting) == 1:
        (call,) = fitting
        request = request_for(call.tool, call.input, call=call.id, **_offers(dialog, call.tool))
        return Sighting(call.id, request)
    # On the screen, a line that was wrapped cannot be told from two commands.
    if tool is None or not dialog.is_whole or "\n" in _target(dialog):
        return sight_unknown()
    input = {"command": _target(dialog)} if tool == "Bash" else {"file_path": _target(dialog)}
    if tool in ("Write", "Edit"):
        input["shown"] = textwrap.dedent("\n".join(dialog.body))
    return Sighting(dialog.identity, request_for(tool, input, agent=agent, **_offers(dialog, tool)))


def sight_start(view: View, cwd: str, root: str | None) -> Sighting | None:
    """The request of a CLI that is not in the registry yet. In a repository, it asks to trust the `root`."""
    for title, folder in (("Trust this repository?", root), ("Trust this folder?", cwd)):
        if folder and view.says(title) and view.says(TRUST_YES) and view.says(folder):
            return Sighting("trust", request_for("Trust", {"folder": folder}, kind="trust", target="folder"))
    asks = view.box is None and re.search(r"(?i)\b(enter|esc) to \w|^ *\u276f \S", view.text, re.MULTILINE)
    return sight_unknown() if asks else None


def sight_unknown() -> Sighting:
    return Sighting("unknown", request_for("Terminal", {}, only_in_terminal=True))


def _tool_of(dialog: Dialog) -> tuple[str | None, str | None]:
    """The tool that the dialog is about, and the subagent that calls it."""
    title = _TITLE.fullmatch(dialog.head[0]) if dialog.head else None
    return (_TOOLS.get(title[1]), title[2]) if title else (None, None)


def _target(dialog: Dialog) -> str:
    tool, _ = _tool_of(dialog)
    lines = dialog.head[1:] if tool in ("Write", "Edit") else dialog.body
    text = ("\n" if tool == "Bash" else "").join(re.sub(r"^ ?(│ ?)?", "", line) for line in lines)
    return text.removeprefix("Read(").removesuffix(")") if tool == "Read" else text


def _offers(dialog: Dialog, tool: str) -> dict[str, Any]:
    if tool == "ExitPlanMode":
        return {"modes": tuple(mode for mode in _PLAN_LABELS if plan_option(dialog, mode))}
    option = None if tool == "AskUserQuestion" else always_option(dialog)
    if option is None:
        return {}
    if option == labelled(dialog, _ACCEPTING_EDITS):
        return {"always": (Grant("mode", "acceptEdits", "session"),)}
    return {"always": (Grant("option", option.label, "session" if "session" in option.label else "project"),)}
