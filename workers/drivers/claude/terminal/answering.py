"""Answers a dialog with keys, each of them verified.

A digit alone confirms, so a digit and then Enter would approve the next dialog unseen. Hence the rule: find
the option by its label, wait out the CLI's input guard, check that the dialog is still the one that the
person saw, send one key, and read again. A key that confirms is never sent twice.
"""

from collections.abc import Callable
from typing import Any, NoReturn

import trio

from etabli.protocol.commands import Answer, Answers
from etabli.protocol.refusals import Refusal
from etabli.workers.drivers.claude.terminal import dialogs
from etabli.workers.drivers.claude.terminal.console import Console
from etabli.workers.drivers.claude.terminal.dialogs import Sighting, labelled, only, question_shown
from etabli.workers.drivers.claude.terminal.prompt_box import PASTE_SECONDS, REACTION_SECONDS, set_draft_aside
from etabli.workers.drivers.claude.terminal.view import POINTER, Dialog, Option, View, squashed
from etabli.workers.drivers.pty import keys

# The CLI drops the keys of a dialog's first 150 ms.
GUARD_SECONDS = 0.3
# A plan's dialog that was hidden behind a draft drops keys for about half a second.
_PLAN_GUARD_SECONDS = 1.2
_ENDING_CHARS = 40
_OTHER = "Type something"


class Overtaken(Exception):
    """The keyboard has answered, or the dialog has gone."""


def _fail(why: str) -> NoReturn:
    raise Refusal("keys_failed", why)


class Answering:
    def __init__(self, console: Console, seen: Sighting, sight: Callable[[], Sighting | None]) -> None:
        self._console = console
        self._seen = seen
        self._sight = sight
        self._began_at = trio.current_time()

    async def carry_out(self, answer: Answer | None, denial: str) -> None:
        """`answer` is None when the request has expired, which must end the dialog whatever it is."""
        await self._reach_dialog()
        request = self._seen.request
        denied = answer is None or answer.decision == "deny"
        if answer is None and request.only_in_terminal:
            await self._confirm(keys.ESCAPE)
        elif request.kind == "trust":
            await (self._confirm(keys.ESCAPE) if denied else self._trust())
        elif answer is None or answer.decision == "deny":
            await self._deny(denial, answer.message if answer else "")
        elif request.kind == "question":
            await self._answer_questions(request.input, answer.answers or {})
        elif request.kind == "plan":
            await self._choose(dialogs.plan_option(self._dialog(), answer.mode or "default"))
        elif answer.decision == "always":
            await self._choose(dialogs.always_option(self._dialog()))
        else:
            await self._choose(only(self._dialog().options, lambda label: label == "Yes"))

    async def _reach_dialog(self) -> None:
        self._check()
        # With a draft in the prompt box, keys go to the draft.
        await set_draft_aside(self._console)
        await self._console.until(lambda view: view.box is None and self._is_showing(), REACTION_SECONDS)
        await self._settle()

    async def _settle(self) -> None:
        seconds = _PLAN_GUARD_SECONDS if self._seen.request.kind == "plan" else GUARD_SECONDS
        await self._console.steady(lambda view: (view.dialog, view.box), seconds)

    def _is_showing(self) -> bool:
        sighting = self._sight()
        return sighting is not None and sighting.identity == self._seen.identity

    def _check(self) -> None:
        if self._console.typed_at >= self._began_at or not self._is_showing():
            raise Overtaken

    def _dialog(self) -> Dialog:
        self._check()
        return self._console.view().dialog or _fail("its dialog cannot be read")

    async def _press(self, key: str, took: Callable[[View], object]) -> None:
        self._check()
        if self._console.view().box is not None:
            _fail("its prompt box keeps the keys")
        self._console.press(key)
        if not await self._console.until(took, REACTION_SECONDS):
            _fail("its dialog did not react")

    async def _move(self, key: str) -> None:
        """Presses a key that leaves the dialog open."""
        before = self._dialog()
        await self._press(key, lambda view: view.dialog not in (None, before))

    async def _confirm(self, key: str) -> None:
        await self._press(key, lambda _: not self._is_showing())

    def _digit(self, option: Option | None) -> str:
        return str(option.number) if option else _fail("its dialog has no such option")

    async def _choose(self, option: Option | None) -> None:
        await self._confirm(self._digit(option))

    async def _select(self, option: Option | None) -> None:
        number = int(self._digit(option))
        for _ in self._dialog().options:
            selected = next((each.number for each in self._dialog().options if each.selected), number + 1)
            if selected != number:
                await self._move(keys.DOWN if selected < number else keys.UP)
        if not self._dialog().options[number - 1].selected:
            _fail("its option cannot be reached")

    async def _write(self, text: str) -> None:
        """Pastes the text into the selected option, which is a field."""
        await self._move(keys.pasted(" ".join(text.split())))
        await self._console.steady(lambda view: view.dialog, PASTE_SECONDS)

    async def _trust(self) -> None:
        # Its options have no numbers, and Enter alone would choose to exit.
        def on_yes(view: View) -> bool:
            return view.says(f"{POINTER} {dialogs.TRUST_YES}")

        if not on_yes(self._console.view()):
            await self._press(keys.DOWN, on_yes)
        await self._confirm(keys.ENTER)

    async def _deny(self, denial: str, reason: str) -> None:
        """Denies with words, after which the agent goes on as under the SDK. A bare No would end its turn."""
        dialog = self._dialog()
        if field := labelled(dialog, "Tell Claude what to change"):
            await self._select(field)
        elif no := only(dialog.options, lambda label: label == "No") if "amend" in dialog.foot else None:
            await self._select(no)
            await self._move(keys.TAB)
        elif reason.strip():
            _fail("this dialog takes no reason; deny it without one")
        else:
            return await self._confirm(keys.ESCAPE)
        return await self._submit(denial)

    async def _submit(self, text: str) -> None:
        """Pastes the text in the selected field, and confirms it.

        A long text pushes the dialog's title off the screen, so the dialog is recognised by the text instead.
        """

        def holds_text(view: View) -> bool:
            is_another = view.dialog and view.dialog.is_whole and not self._is_showing()
            return view.box is None and not is_another and view.says(text[-_ENDING_CHARS:])

        before = self._console.view()
        await self._press(keys.pasted(text), lambda view: view != before and holds_text(view))
        await self._console.steady(lambda view: view.dialog, PASTE_SECONDS)
        if self._console.typed_at >= self._began_at or not holds_text(self._console.view()):
            raise Overtaken
        self._console.press(keys.ENTER)
        if not await self._console.until(lambda view: not self._is_showing(), REACTION_SECONDS):
            _fail("its dialog did not react")

    async def _answer_questions(self, input: dict[str, Any], answers: Answers) -> None:
        questions = input["questions"]
        if any(not answers.get(question["question"]) for question in questions):
            raise Refusal("bad_answer", "in this terminal, every question needs an answer")
        # The keyboard may have gone some steps ahead.
        while question_shown(self._dialog(), input):
            await self._move(keys.LEFT)
        for step, question in enumerate(questions):
            await self._settle()
            if question_shown(self._dialog(), input) != step:
                _fail("its dialog is not at the question expected")
            given = answers[question["question"]]
            last_key = await self._fill(question, given if isinstance(given, list) else str(given))
            await (self._move(last_key) if len(questions) > 1 else self._confirm(last_key))
        if len(questions) > 1:
            await self._settle()
            await self._choose(labelled(self._dialog(), dialogs.SUBMIT_ANSWERS))

    async def _fill(self, question: dict[str, Any], given: str | list[str]) -> str:
        """Enters the answer to one question, and gives the key that will confirm it."""
        labels = [option["label"] for option in question["options"]]
        if isinstance(given, str):
            given = given.split(", ") if question.get("multiSelect") and given not in labels else [given]
        if not question.get("multiSelect"):
            given = [", ".join(given)]
        other = ", ".join(each for each in given if each not in labels)
        for option in question["options"]:
            shown = self._shown_as(option)
            if option["label"] in given and not question.get("multiSelect"):
                return self._digit(shown)
            if shown and shown.ticked is not None and shown.ticked != (option["label"] in given):
                await self._move(self._digit(shown))
            elif shown is None and option["label"] in given:
                _fail("its dialog has no such option")
        field = labelled(self._dialog(), _OTHER) or _fail("its dialog already holds an answer in words")
        if other or question.get("multiSelect"):
            await self._select(field)
        if other:
            await self._write(other)
        if question.get("multiSelect"):
            await self._move(keys.DOWN)
        return keys.ENTER

    def _shown_as(self, option: dict[str, Any]) -> Option | None:
        whole = squashed(option["label"] + option.get("description", ""))
        return only(self._dialog().options, lambda label: label.replace("✔", "") == whole.replace("✔", ""))
