"""A small agent of the Agent Client Protocol, for the faults that no real one makes on demand.

Its argument is a JSON object, all of whose keys are optional:

    log       a file that gets every line that it reads
    banner    a line to print first
    answers   by method: fields that replace those of its result, {"error": …}, or null for no answer
    stubborn  it outlives its input, and ignores SIGTERM

A prompt is `DO` and a JSON list of steps, which `step` lists; {"later": STEP} waits for the turn's end.
Any other is echoed.
"""

import json
import os
import signal
import subprocess
import sys
import time

SESSION = "fake-session"
OPTIONS = [
    {"optionId": "yes", "name": "Yes", "kind": "allow_once"},
    {"optionId": "ever", "name": "Always", "kind": "allow_always"},
    {"optionId": "no", "name": "No", "kind": "reject_once"},
]
CHOICES = {
    "mode": ("mode", ["build", "plan", "anything"]),
    "model": ("model", ["small", "large"]),
    "effort": ("thought_level", ["low", "high"]),
}


def command(**settings):
    return [sys.executable, "-IS", __file__, json.dumps(settings)]


def configure(instance, name, **settings):
    """Makes it one of the user's own agents."""
    table = f"[agents.{name}]\ncommand = {json.dumps(command(**settings))}\n"
    (instance.folder("etabli") / "config.toml").write_text(table)


def do(*steps):
    return "DO " + json.dumps(steps)


def update(kind, /, **fields):
    return {"update": {"sessionUpdate": kind, **fields}}


def say(text, **fields):
    return update("agent_message_chunk", content={"type": "text", "text": text}, **fields)


def call(id, command, **fields):
    return {"toolCallId": id, "title": command, "kind": "execute", "rawInput": {"command": command}, **fields}


class FakeAgent:
    def __init__(self, settings):
        self.settings = settings
        self.values = {id: values[0] for id, (_, values) in CHOICES.items()}
        self.cancels = 0
        self.responses = {}
        # The steps to take once the turn is over.
        self.later = []

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)

    def tell(self, step):
        self.send(method="session/update", params={"sessionId": SESSION} | step)

    def options(self):
        return [
            {"id": id, "name": id, "type": "select", "category": category, "currentValue": self.values[id]}
            | {"options": [{"value": each, "name": each.title()} for each in values]}
            for id, (category, values) in CHOICES.items()
        ]

    def take_one(self):
        if not (line := sys.stdin.readline()):
            time.sleep(600 if self.settings.get("stubborn") else 0)
            sys.exit()
        if log := self.settings.get("log"):
            with open(log, "a") as file:  # noqa: PTH123 - pathlib would double the time of a start
                file.write(line)
        message = json.loads(line)
        if "method" not in message:
            self.responses[message["id"]] = message.get("result") or message["error"]
        elif "id" not in message:
            self.cancels += 1
        elif (given := self.settings.get("answers", {}).get(message["method"], {})) is not None:
            answer = given if "error" in given else self.answer(message["method"], message["params"])
            self.send(id=message["id"], **(answer if "error" in answer else {"result": answer | given}))
            while self.later:
                self.step(self.later.pop(0))

    def answer(self, method, params):
        match method:
            case "initialize":
                able = {"loadSession": True, "promptCapabilities": {"image": True}}
                ways = [{"id": "key", "name": "Key", "description": "Set FAKE_KEY"}]
                return {"protocolVersion": 1, "agentCapabilities": able, "authMethods": ways}
            case "session/new":
                self.tell(
                    update(
                        "available_commands_update",
                        availableCommands=[{"name": "tidy", "description": "Tidies"}],
                    )
                )
                return {"sessionId": SESSION, "configOptions": self.options()}
            case "session/load" | "session/resume":
                self.tell(say("replayed"))
                return {"configOptions": self.options()}
            case "session/set_config_option" if params["value"] in CHOICES[params["configId"]][1]:
                self.values[params["configId"]] = params["value"]
                return {"configOptions": self.options()}
            case "session/set_config_option":
                return {"error": {"code": -32602, "message": "Invalid params"}}
            case "session/set_mode" | "session/set_model":
                return {}
            case "session/prompt":
                return self.turn(params["prompt"])
        return {"error": {"code": -32601, "message": "Method not found"}}

    def turn(self, blocks):
        self.cancels, text = 0, blocks[0].get("text", "")
        for step in json.loads(text[3:]) if text.startswith("DO ") else [say(f"echo: {text}")]:
            if "later" in step:
                self.later.append(step["later"])
            elif end := self.step(step):
                return end
        return {"stopReason": "cancelled" if self.cancels else "end_turn"}

    def step(self, step):
        match step:
            case {"update": _}:
                self.tell(step)
            case {"send": message}:
                self.send(**message)
            case {"print": latin}:
                os.write(1, latin.encode("latin-1"))
            case {"ask": calls}:
                params = [{"sessionId": SESSION, "toolCall": each, "options": OPTIONS} for each in calls]
                answers = self.ask("session/request_permission", params)
                for each, answer in zip(calls, answers, strict=True):
                    chosen = answer.get("outcome", {}).get("optionId", "cancelled")
                    status = "completed" if chosen in ("yes", "ever") else "failed"
                    self.tell(
                        update(
                            "tool_call_update", toolCallId=each["toolCallId"], status=status, rawOutput=chosen
                        )
                    )
            case {"request": method, "params": params}:
                self.tell(say(json.dumps(self.ask(method, [params])[0])))
            case {"switch": values}:
                self.values |= values
                self.tell(update("config_option_update", configOptions=self.options()))
            case {"cancels": count}:
                while self.cancels < count:
                    self.take_one()
            case {"start": arguments}:
                subprocess.Popen(arguments, env=os.environ | step.get("env", {}), start_new_session=True)
            case {"endless": _}:
                while True:
                    os.write(1, b"x" * 2**20)
            case {"exit": code}:
                print("The fake agent gives up", file=sys.stderr, flush=True)
                os._exit(code)
        return step.get("end")

    def ask(self, method, all_params):
        """All at once, under ids that the client uses too."""
        self.responses.clear()
        for id, params in enumerate(all_params):
            self.send(id=id, method=method, params=params)
        while len(self.responses) < len(all_params):
            self.take_one()
        return [self.responses[id] for id in range(len(all_params))]


if __name__ == "__main__":
    agent = FakeAgent(json.loads(sys.argv[1]))
    if agent.settings.get("stubborn"):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if banner := agent.settings.get("banner"):
        print(banner, flush=True)
    while True:
        agent.take_one()
