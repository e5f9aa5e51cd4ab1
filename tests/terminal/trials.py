"""Each kind of answer to each kind of dialog, and how to tell that it landed where it was meant to."""

import itertools
import json

from tests.support.scripts import bash, question, script, tool, write
from tests.support.tab import tools
from tests.support.terminal import NO_HOOKS, Screen, open_terminal, plan_file
from tests.support.waiting import until

_COLOUR = question(
    "Which colour should the shutters of the workshop be?", "Colour", "Red", "Green, like moss"
)
_SIZES = question("Which sizes?", "Sizes", "Small", "Medium", "Large", several=True)


class Bench:
    """One terminal run, on which trials follow one another."""

    def __init__(self, service, *, hooks, columns):
        service.settings({} if hooks else NO_HOOKS)
        self.service, self.hooks, self.columns = service, hooks, columns
        self.tab = service.tab()
        self.run, self.screen = open_terminal(service, self.tab, columns=columns)
        self._numbers = itertools.count()
        self._seen = set()
        self.with_draft = False

    def file(self):
        return self.service.project / f"file-{next(self._numbers)}"

    def begin(self, first, *steps):
        # A call that comes within milliseconds of its prompt can stay out of the transcript until its dialog
        # is answered. Without the hook, its card would then send the person to the terminal.
        pause = {} if self.hooks else {"sleep": 0.3}
        self._prompt = self.tab.send(self.run, script(first | pause, *steps))

    def card(self):
        def unseen(state):
            return [each for each in state["requests"] if each["id"] not in self._seen]

        try:
            request = unseen(self.tab.wait(self.run, unseen))[0]
        except AssertionError as error:
            raise AssertionError(self.screen.text) from error
        assert not request["only_in_terminal"], self.screen.text
        self._seen.add(request["id"])
        return request

    def answer(self, request, decision="allow", **fields):
        reply = self.tab.call("answer", run=self.run, request=request["id"], decision=decision, **fields)
        assert reply == {"accepted": True}, self.screen.text

    def finish(self):
        state = self.tab.finish(self.run, self._prompt)
        assert state["requests"] == []
        return state

    def results(self, count=1):
        return [each["result"] for each in tools(self.finish())[-count:]]

    def set_mode(self, mode):
        assert self.tab.call("set_mode", run=self.run, mode=mode) == {"mode": mode}

    def attempt(self, trial, *, draft):
        """The CLI puts a draft back in the box after our message, so it is there for the dialog."""
        if draft:
            self.screen.draft("half a thought")
        trial(self)
        if draft:
            if not self.screen.has("\u276f half a thought"):
                self.screen.press("\x13")
                self.screen.shows("\u276f half a thought")
            self.screen.press("\x15")
            until(lambda: not self.screen.has("\u276f half a thought"))


def allow(bench):
    """Back to back: the second dialog must still wait after the first is approved."""
    first, second = bench.file(), bench.file()
    bench.begin({"tools": [write(first), write(second)]})
    request = bench.card()
    assert request["input"] == {"file_path": str(first), "content": "written\n"}
    bench.answer(request)
    following = bench.card()
    assert (following["input"]["file_path"], first.exists(), second.exists()) == (str(second), True, False)
    bench.answer(following, "deny")
    bench.finish()
    assert not second.exists()


def allow_edit(bench):
    file = bench.file()
    file.write_text("oak\n")
    bench.begin(
        tool("Read", file_path=str(file)),
        tool("Edit", file_path=str(file), old_string="oak", new_string="ash"),
    )
    bench.answer(bench.card())
    assert (bench.finish()["run"]["mode"], file.read_text()) == ("default", "ash\n")


def allow_command(bench):
    """The same command twice: approving one must not approve its twin."""
    file = bench.file()
    command = f"echo 'a line that is long enough to be wrapped on a narrow screen' >> {file.name}"
    bench.begin(bash(command), bash(command))
    request = bench.card()
    assert request["input"]["command"] == command
    bench.answer(request)
    bench.answer(bench.card(), "deny")
    assert (bench.finish()["run"]["mode"], len(file.read_text().splitlines())) == ("default", 1)


def always(bench):
    """With a program of its own each time, since the CLI remembers it by its name."""
    program = bench.file()
    program.write_text("#!/bin/sh\n")
    program.chmod(0o755)
    command = f"./{program.name} now"
    bench.begin(bash(command), bash(command))
    request = bench.card()
    assert [grant["kind"] for grant in request["always"]] == ["rule" if bench.hooks else "option"]
    bench.answer(request, "always")
    state = bench.finish()
    assert (state["run"]["mode"], [each["failed"] for each in tools(state)[-2:]]) == (
        "default",
        [False, False],
    )


def _denied(bench, **fields):
    file = bench.file()
    bench.begin(bash(f"touch {file.name}"))
    bench.answer(bench.card(), "deny", **fields)
    state = bench.finish()
    assert (file.exists(), tools(state)[-1]["failed"], state["thread"][-1]["kind"]) == (False, True, "text")
    return tools(state)[-1]["result"]


def deny(bench):
    assert "The user denied this request." in _denied(bench)


def deny_with_text(bench):
    assert "Use 1 or 2, café" in _denied(bench, message="Use 1 or 2, café")


def escape(bench):
    file = bench.file()
    bench.begin(write(file))
    bench.card()
    bench.tab.call("interrupt", run=bench.run)
    assert (bench.finish()["last_turn"]["result"], file.exists()) == ("interrupted", False)


def _questions(bench, *asked_and_answered):
    bench.begin(tool("AskUserQuestion", questions=[asked for asked, _ in asked_and_answered]))
    request = bench.card()
    assert request["kind"] == "question"
    answers = {asked["question"]: given for asked, given in asked_and_answered}
    bench.answer(request, answers=answers)
    spelled = {key: given if isinstance(given, str) else ", ".join(given) for key, given in answers.items()}
    assert tools(bench.finish())[-1]["answers"] == spelled


def single_choice(bench):
    _questions(bench, (_COLOUR, "Green, like moss"))


def free_text(bench):
    _questions(bench, (_COLOUR, "1 shade of bleu pâle"))


def multiple_choice(bench):
    _questions(bench, (_SIZES, ["Small", "Large"]))


def several_questions(bench):
    _questions(bench, (_COLOUR, "Red"), (_SIZES, ["Medium", "Huge"]))


def _plan(bench):
    bench.set_mode("plan")
    bench.begin({"text": "Planning"})
    bench.finish()
    text = f"# Plan {next(bench._numbers)}\n\n1. Yes, saw\n2. No, plane\n"
    path = plan_file(bench.service)
    bench.begin(write(path, text), tool("ExitPlanMode"))
    request = bench.card()
    assert (request["kind"], request["input"]["plan"]) == ("plan", text)
    return request


def plan_yes(bench):
    bench.answer(_plan(bench))
    assert "approved" in bench.results()[0]
    bench.screen.shows("manual mode on")
    bench.tab.wait(bench.run, lambda state: state["run"]["mode"] == "default")


def plan_feedback(bench):
    bench.answer(_plan(bench), "deny", message="Add 2 tests\n1. for the saw")
    assert "Add 2 tests\n1. for the saw" in bench.results()[0]
    assert bench.tab.state(bench.run)["run"]["mode"] == "plan"
    bench.set_mode("default")


def _untrusted(bench):
    folder = bench.service.folder(f"a-folder-whose-name-is-long-enough-to-wrap-{next(bench._numbers)}")
    run = bench.tab.open(folder, terminal=True)
    screen = Screen(bench.service, run, bench.columns)
    request = bench.tab.request(run)
    assert (request["kind"], request["input"]["folder"]) == ("trust", str(folder))
    return folder, run, screen


def _is_trusted(bench, folder):
    projects = json.loads((bench.service.claude / ".claude.json").read_text())["projects"]
    return projects.get(str(folder), {}).get("hasTrustDialogAccepted")


def trust(bench):
    folder, run, screen = _untrusted(bench)
    assert bench.tab.answer(run) == {"accepted": True}
    screen.shows("mode on")
    until(lambda: _is_trusted(bench, folder))
    bench.tab.call("stop", run=run)


def distrust(bench):
    folder, run, _ = _untrusted(bench)
    bench.tab.answer(run, "deny")
    assert bench.tab.wait(run, lambda state: state["run"]["ending"])["run"]["state"] == "ended"
    assert not _is_trusted(bench, folder)


PERMISSIONS = (allow, allow_edit, allow_command, always, deny, deny_with_text, escape)
QUESTIONS = (single_choice, free_text, multiple_choice, several_questions)
PLANS = (plan_yes, plan_feedback)
# They come before any hook or prompt box.
TRUST = (trust, distrust)
