"""Follows a message's turn to its end, for `--wait`."""

import sys

import msgspec

from etabli.ops.client.connection import Client, Json
from etabli.ops.client.decoding import convert
from etabli.ops.errors import CommandError
from etabli.ops.output import holdups
from etabli.ops.output.terminal import inert
from etabli.ops.output.threads import request_lines
from etabli.protocol.commands import Watch
from etabli.protocol.patches import Patch, Set, Update, apply_patch
from etabli.protocol.requests import Request
from etabli.protocol.run import Run
from etabli.protocol.state import Alert


class TurnFollower:
    """Prints the answer on stdout, and what the turn waits for on stderr."""

    def __init__(self, run: str, prompt: str) -> None:
        self._run = run
        self._prompt = prompt
        # The prompt's id in the thread, which differs in a run without `prompt_ids`.
        self._item = prompt
        # Kept as JSON, since that is what patches apply to.
        self._state: Json = {}
        self._began = False
        # A steer belongs to whichever turn is going on as it leaves the queue.
        self._is_steer = False
        self._has_joined_turn = False
        self._joined_outcome: Json | None = None
        self._printed: dict[str, int] = {}
        self._told_requests: set[str] = set()
        self._error = ""
        # In one message, the patch that ends a turn comes before the patch that updates the run. This is that
        # later patch, read ahead to know whether the run has reached a cap or a limit.
        self._coming_run: Patch | None = None

    @property
    def alert(self) -> Alert | None:
        return convert(self._state["alert"], Alert) if self._state.get("alert") else None

    def expect_it_there(self) -> None:
        """Call this once the hub no longer holds the message. If the run does not have it either, it was
        dismissed, and there is nothing to wait for."""
        self._began = True

    async def watch(self, client: Client) -> None:
        await client.call(Watch(self._run))
        self._state = (await client.event())["state"]

    async def follow(self, client: Client) -> None:
        while not self._report():
            event = await client.event()
            if event["type"] == "snapshot":
                self._state, self._coming_run = event["state"], None
                continue
            patches = msgspec.convert(event["patches"], list[Patch])
            self._coming_run = next((each for each in reversed(patches) if each.key == "run"), None)
            for patch in patches:
                apply_patch(self._state, patch)
                self._note_steer()
                if patch.key == "last_turn" and self._has_joined_turn:
                    self._joined_outcome = self._state["last_turn"]
                if isinstance(patch, Update) and "id" in patch.fields and patch.id in self._printed:
                    self._printed[patch.fields["id"]] = self._printed[patch.id]
                # Look now: a later turn's patches in the same message would hide this turn's end.
                if patch.key == "last_turn" and self._report():
                    return

    def _note_steer(self) -> None:
        queued = next((each for each in self._state["queue"] if each["id"] == self._prompt), None)
        if queued:
            self._is_steer = bool(queued.get("steer") and queued["sending"])
        elif self._is_steer and self._state["turn"]:
            self._has_joined_turn = self._began = True

    def _report(self) -> bool:
        """Prints what is new, and says whether the turn is over."""
        self._note_steer()
        state, run = self._state, self._state["run"]
        if run["trouble"] == "worker_hung":
            # While the worker hangs, the state is the supervisor's placeholder, which has no turns.
            return False
        queued = any(prompt["id"] == self._prompt for prompt in state["queue"])
        if queued and run.get("queue_paused"):
            raise CommandError(_why_paused(run))
        self._began = self._began or queued
        is_stored = any(item["id"] == self._prompt for item in state["thread"])
        if run.get("asleep") and (queued or not (self._began or is_stored or self._is_last_turn())):
            return False  # It is waking, or waits for a place.
        outcome = state["last_turn"] if self._is_last_turn() else self._joined_outcome
        if outcome and outcome["blocked"]:
            raise CommandError(" ".join(outcome["blocked"].split()))
        items = self._items_of_turn()
        self._print(items or [])
        self._tell_requests()
        turn = state["turn"]
        running = queued or (turn and (self._has_joined_turn or turn["prompt"] == self._prompt))
        if not outcome and not run["ending"] and (running or not self._began):
            return False
        if self._printed:
            print(flush=True)
        if (run["ending"] or run["stopping"]) and (outcome is None or outcome["result"] == "interrupted"):
            raise CommandError(_why_ended(run))
        if outcome is None and items is None:
            raise CommandError("The message was withdrawn before it ran.")
        self._tell_limits(outcome)
        if self._error or (outcome and outcome["result"] == "error"):
            raise CommandError(self._error or "The turn ended in an error.")
        if outcome and outcome["result"] == "interrupted":
            print("The turn was interrupted.", file=sys.stderr)
        return True

    def _tell_limits(self, outcome: Json | None) -> None:
        told = self._coming_run.value if isinstance(self._coming_run, Set) else self._state["run"]
        run, result = convert(told, Run), outcome and outcome["result"]
        if run.is_at_cap and run.cut_at_cap and result == "interrupted":
            raise CommandError(holdups.at_cap(run))
        if run.is_at_cap:
            print(inert(holdups.at_cap(run)), file=sys.stderr)
        elif run.outcome == "limited" and result == "error":
            raise CommandError(holdups.at_limit(run))

    def _is_last_turn(self) -> bool:
        return bool((self._state["last_turn"] or {}).get("prompt") == self._prompt)

    def _items_of_turn(self) -> list[Json] | None:
        thread: list[Json] = self._state["thread"]
        ids = [item["id"] for item in thread]
        turns = filter(None, (self._state["turn"], self._state["last_turn"]))
        ours = next((turn for turn in turns if turn["prompt"] == self._prompt), None)
        self._item = (ours and ours["item"]) or self._item
        if self._item in ids:
            self._began = True
            thread = thread[ids.index(self._item) + 1 :]
        elif ours is None:
            return None
        elif self._item == self._prompt and "prompt_ids" not in convert(self._state["run"], Run).capabilities:
            return []
        later = (index for index, item in enumerate(thread) if _begins_a_turn(item))
        return thread[: next(later, None)]

    def _print(self, items: list[Json]) -> None:
        for item in items:
            if item.get("code") == "no_credentials":
                agent = convert(self._state["run"], Run).agent_title
                remedy = f"run `{item['subject']}`" if item.get("subject") else "see `etabli doctor`"
                self._error = f"{agent} has no usable credentials ({item['text']}); {remedy}."
            elif item.get("code") == "api_error":
                self._error = " ".join(item["text"].split())
            elif item["kind"] == "text" or item.get("code") == "output":
                if self._printed and item["id"] not in self._printed:
                    print("\n")
                new = item["text"][self._printed.get(item["id"], 0) :]
                self._printed[item["id"]] = len(item["text"])
                print(inert(new) if sys.stdout.isatty() else new, end="", flush=True)

    def _tell_requests(self) -> None:
        for request in self._state["requests"]:
            if request["id"] not in self._told_requests:
                self._told_requests.add(request["id"])
                lines = request_lines(self._run, convert(request, Request))
                print("", *lines, sep="\n", file=sys.stderr)


def _begins_a_turn(item: Json) -> bool:
    return item["kind"] in ("prompt", "command") and not item.get("steered")


def _why_ended(run: Json) -> str:
    ending = run["ending"]
    if run["state"] != "failed":
        return "The run was stopped before the turn ended."
    last_line = ending["output"].rpartition("\n")[2]
    # Leave out a last line with no word in it, such as the closing brace of a dumped error.
    detail = f" ({last_line})" if any(map(str.isalnum, last_line)) else ""
    return f"The run failed: {ending['cause'].removesuffix('.')}{detail}."


def _why_paused(run: Json) -> str:
    if run["obstacle"]:
        return f"The message is queued, but the run did not wake: {run['obstacle']['message']}"
    if (typed := convert(run, Run)).is_at_cap:
        return f"The message is held. {holdups.at_cap(typed)}"
    if run["ending"]:
        return _why_ended(run)
    if typed.outcome == "limited":
        return f"The message is held. {holdups.at_limit(typed)}"
    if held := holdups.by_setup(typed):
        return held
    return f"The message waits in a queue that an error has paused; see `etabli show {run['run']}`."
