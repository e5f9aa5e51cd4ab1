"""Records what the real agents send and draw, as the samples that the fuzz tests mutate.

Run `python -m tests.fuzz.record` after a change of an agent's version.
"""

import json
import os

from tests.fuzz.mutating import SAMPLES
from tests.support.agents import COMMANDS, PROGRAMS, install_agents
from tests.support.instance import fresh_instance
from tests.support.scripts import bash, script, tool, write
from tests.terminal import trials

# In place of the temporary home.
HOME = "/home/user"
COLUMNS = 80
_LONGEST_LINE = 3000


def _steps(project):
    file = str(project / "a.txt")
    return (
        {"think": "Let me see", "text": "On it"} | write(file, "oak\nash\n"),
        tool("Read", file_path=file),
        tool("Edit", file_path=file, old_string="oak", new_string="elm"),
        tool("Grep", pattern="elm"),
        bash("touch b; echo made; exit 3"),
        tool("TodoWrite", todos=[{"content": "Sand it", "status": "pending"}]),
        {"text": "Done"},
    )


def record_messages(agent):
    with fresh_instance() as instance:
        install_agents(instance)
        program, heard = COMMANDS[agent][0], instance.home / "heard"
        tapped = instance.folder("taps") / program
        tapped.write_text(f'#!/bin/sh\n"{PROGRAMS / program}" "$@" | tee -a "{heard}"\n')
        tapped.chmod(0o755)
        instance.env["PATH"] = f"{tapped.parent}{os.pathsep}{instance.env['PATH']}"
        tab = instance.start().tab()
        run = tab.open(instance.project, agent=agent)
        tab.send(run, script(*_steps(instance.project)))
        while not tab.wait(run, lambda state: state["requests"] or state["last_turn"])["last_turn"]:
            request = tab.request(run)
            tab.answer(run)
            tab.wait(run, lambda state, request=request: request not in state["requests"])
        lines = heard.read_text().replace(str(instance.home), HOME).splitlines()
    # Only what the agent sends of its own accord, and not its long list of commands.
    kept = (line for line in lines if '"method":"session/' in line and len(line) < _LONGEST_LINE)
    (SAMPLES / f"{agent}.jsonl").write_text("".join(f"{line}\n" for line in kept))


class _Watching(trials.Bench):
    def __init__(self, service):
        super().__init__(service, hooks=False, columns=COLUMNS)
        self.dialogs = []

    def card(self):
        request = super().card()
        self.screen.shows("1. ")
        call = {"id": request["call"], "tool": request["tool"], "input": request["input"]}
        self.dialogs.append({"call": call, "lines": self.screen.text.split("\n")})
        return request


def record_dialogs():
    with fresh_instance() as instance:
        bench = _Watching(instance.start())
        for trial in (
            trials.allow_edit,
            trials.deny,
            trials.escape,
            trials.several_questions,
            trials.plan_yes,
        ):
            trial(bench)
        text = json.dumps(bench.dialogs, ensure_ascii=False, indent=1).replace(str(instance.home), HOME)
    (SAMPLES / "dialogs.json").write_text(f"{text}\n")


if __name__ == "__main__":
    record_dialogs()
    for each in COMMANDS:
        record_messages(each)
