"""The messages and answers that wait for their machine, and those that it did not take."""

import contextlib
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from etabli.protocol.commands import Answer, HoldAnswer, HoldMessage, Send
from etabli.protocol.limits import HELD_CHARS, HELD_MESSAGES
from etabli.protocol.refusals import Problem, Refusal
from etabli.protocol.replies.hub import HeldMessage
from etabli.supervisor.setup.private_files import StoredFile, Versioned


class Parcel(msgspec.Struct, frozen=True):
    shown: HeldMessage
    command: Send | Answer
    # Who gave it, for the run's record of decisions.
    device: str


class _Stored(Versioned):
    parcels: tuple[Parcel, ...] = ()


def parcel_of(command: HoldMessage | HoldAnswer, device: str) -> Parcel:
    shown = HeldMessage(id="", machine=command.machine, run=command.run, held_at=time.time(), text="")
    if isinstance(command, HoldMessage):
        if not command.text.strip():
            raise Refusal("empty_message")
        send = Send(command.run, command.text, command.prompt or uuid.uuid4(), steer=command.steer)
        return Parcel(replace(shown, id=str(send.prompt), text=send.text), send, device)
    id = f"{command.run}-{command.request}"
    shown = replace(shown, id=id, text=command.message, request=command.request, decision=command.decision)
    return Parcel(shown, command.answer, device)


def _chars_in(parcel: Parcel) -> int:
    command = parcel.command
    return len(parcel.shown.text) + (len(str(command.answers)) if isinstance(command, Answer) else 0)


class HeldMessages:
    """Each change is written to the disk before any client is told of it."""

    def __init__(self, state: Path) -> None:
        self.listeners: set[Callable[[], None]] = set()
        self._file = StoredFile(state / "held.json", _Stored, "loses the messages held for other machines")
        self._under_way: set[str] = set()

    @property
    def _parcels(self) -> tuple[Parcel, ...]:
        return self._file.content.parcels

    def shown(self) -> list[HeldMessage]:
        return [each.shown for each in self._parcels]

    def waiting_for(self, machine: str) -> list[Parcel]:
        return [
            each for each in self._parcels if (each.shown.machine, each.shown.state) == (machine, "waiting")
        ]

    def add(self, parcel: Parcel) -> HeldMessage:
        """Adding the same id again changes nothing, unless the machine refused it: it is then held anew."""
        earlier = next((each.shown for each in self._parcels if each.shown.id == parcel.shown.id), None)
        if earlier and earlier.state != "refused":
            return earlier
        parcels = (*self._without(parcel.shown.id), parcel)
        if len(parcels) > HELD_MESSAGES or sum(map(_chars_in, parcels)) > HELD_CHARS:
            raise Refusal("limit", f"{HELD_MESSAGES} messages and {HELD_CHARS:,} characters are held at most")
        self._write(parcels)
        return parcel.shown

    @contextlib.contextmanager
    def under_way(self, parcel: Parcel) -> Iterator[None]:
        """Marks a parcel as sent and not yet answered. Meanwhile it cannot be dismissed."""
        self._under_way.add(parcel.shown.id)
        try:
            yield
        finally:
            self._under_way.discard(parcel.shown.id)

    def settle(self, parcel: Parcel, *, too_late: bool = False, problem: Problem | None = None) -> None:
        """Records the machine's answer. With neither `too_late` nor `problem`, the parcel was delivered, and
        leaves the list."""
        shown = replace(parcel.shown, state="too_late" if too_late else "refused", problem=problem)
        kept = replace(parcel, shown=shown) if too_late or problem else None
        self._write(tuple(filter(None, (kept if each is parcel else each for each in self._parcels))))

    def dismiss(self, id: str) -> None:
        if id in self._under_way:
            raise Refusal("already_sent", id)
        self._write(self._without(id))

    def give_up(self, machine: str) -> None:
        """Marks as refused all that waited for a machine that was removed. The person can still read its
        text."""
        problem = Refusal("unknown_machine", machine).problem
        refused = {
            each.shown.id: replace(each, shown=replace(each.shown, state="refused", problem=problem))
            for each in self.waiting_for(machine)
        }
        with contextlib.suppress(Refusal):
            self._write(tuple(refused.get(each.shown.id, each) for each in self._parcels))

    def _without(self, id: str) -> tuple[Parcel, ...]:
        return tuple(each for each in self._parcels if each.shown.id != id)

    def _write(self, parcels: tuple[Parcel, ...]) -> None:
        if parcels != self._parcels:
            self._file.update(parcels=parcels)
            for listener in self.listeners:
                listener()
