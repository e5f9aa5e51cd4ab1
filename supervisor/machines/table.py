"""Every other machine, by its name."""

import contextlib
import functools
import re
import secrets
import time
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path

import trio

from etabli.protocol.commands import AddMachine
from etabli.protocol.limits import MACHINES
from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.machines import Machine
from etabli.supervisor.machines.dialing import dial
from etabli.supervisor.machines.peer import Dial, Peer, Ties, refusal_among
from etabli.supervisor.machines.reaching import installing
from etabli.supervisor.machines.store import MachineStore

_NAME = re.compile(r"\w[\w.-]{0,39}")
# `--machine` gives these a meaning of their own.
_RESERVED = ("any", "all")
# Many machines can be lost at once, and each write is synced.
_SAVING_PAUSE_SECONDS = 1


class MachineTable:
    def __init__(
        self,
        state: Path,
        version: str,
        variables: Mapping[str, str],
        nursery: trio.Nursery,
        dial_with: Dial | None = None,
    ) -> None:
        # The `instance` in this service's welcome.
        self.instance = secrets.token_hex(8)
        # Each is called when a row is added, changed or removed.
        self.listeners: set[Callable[[], None]] = set()
        # Given a run's id and a machine's name, whether that run is ours or another machine's.
        self.is_foreign: Callable[[str, str], bool] = lambda run, machine: False
        self.on_removed: list[Callable[[str], None]] = []
        self._ties = Ties(
            dial_with or functools.partial(dial, variables), self._changed, self._check_instance
        )
        self.followers = self._ties.followers
        self._store = MachineStore(state)
        self._version = version
        self._variables = variables
        self._nursery = nursery
        self._peers = {row.name: Peer(row, self._ties) for row in self._store.rows(time.time())}
        # The machines that are being added. They are listed, but are stored only once they have connected.
        self._unproven: set[Peer] = set()
        self._tending: dict[Peer, trio.CancelScope] = {}
        self._will_save = False

    def start(self) -> None:
        for peer in self.all():
            self._nursery.start_soon(peer.serve)

    def all(self) -> list[Peer]:
        return list(self._peers.values())

    def get(self, name: str) -> Peer:
        if name not in self._peers:
            raise Refusal("unknown_machine", name)
        return self._peers[name]

    def add(self, command: AddMachine) -> Awaitable[Machine]:
        self._check(command)
        row = Machine(
            name=command.name,
            destination=command.destination.strip(),
            ssh_config=self._config_file(command.ssh_config) if command.ssh_config else None,
            program=command.program or None,
            state="connecting",
            since=time.time(),
            step="looking",
        )
        peer = self._peers[row.name] = Peer(row, self._ties)
        self._unproven.add(peer)
        self._tell()
        return self._tend(peer, functools.partial(self._add, peer, install=command.install))

    def remove(self, name: str) -> None:
        peer = self.get(name)
        self._save(without=peer)
        if work := self._tending.get(peer):
            work.cancel()
        self._forget(peer)

    async def reconnect(self, name: str) -> Machine:
        peer = self._untended(name)
        await peer.reach()
        return peer.row

    def upgrade(self, name: str) -> Awaitable[Machine]:
        peer = self._untended(name)
        if _is_later(peer.row.version, self._version):
            raise Refusal("machine_is_newer", name)
        return self._tend(peer, functools.partial(self._upgrade, peer))

    def _check(self, command: AddMachine) -> None:
        if not _NAME.fullmatch(command.name):
            raise Refusal("bad_machine", "a name has 1 to 40 letters, digits, dots or dashes, and no space")
        if command.name.casefold() in _RESERVED:
            raise Refusal("bad_machine", "the names any and all are reserved")
        if any(name.casefold() == command.name.casefold() for name in self._peers):
            raise Refusal("machine_exists", command.name)
        if "\0" in f"{command.ssh_config}{command.program}":
            raise Refusal("bad_machine", "a path holds a null character")
        if len(self._peers) >= MACHINES:
            raise Refusal("limit", f"{MACHINES} machines can be added at most")

    def _config_file(self, typed: str) -> str:
        home = Path(self._variables.get("HOME") or Path.home())
        return str(home / typed.removeprefix("~/"))

    def _check_instance(self, peer: Peer, instance: str) -> None:
        if instance == self.instance:
            raise Refusal("bad_machine", "that destination leads to this very service")
        for other in self.all():
            if instance and other is not peer and other.instance == instance:
                raise Refusal("bad_machine", f"that service is already added, as {other.name}")

    def _untended(self, name: str) -> Peer:
        if (peer := self.get(name)) in self._tending:
            raise Refusal("machine_busy", name)
        return peer

    def _tend(self, peer: Peer, work: Callable[[], Awaitable[None]]) -> Awaitable[Machine]:
        """Runs an addition or an upgrade in the table's nursery, so a tab that closes leaves no installation
        half done."""
        scope = self._tending[peer] = trio.CancelScope()
        done, failures = trio.Event(), list[Refusal]()

        async def perform() -> None:
            try:
                with scope, peer.tended():
                    await work()
            except* Exception as errors:
                failures.append(refusal_among(errors))
            del self._tending[peer]
            if scope.cancel_called:
                failures.insert(0, Refusal("cancelled"))
            done.set()

        async def outcome() -> Machine:
            await done.wait()
            if failures:
                raise failures[0]
            return peer.row

        self._nursery.start_soon(perform)
        return outcome()

    async def _add(self, peer: Peer, *, install: bool) -> None:
        self._nursery.start_soon(peer.serve)
        try:
            try:
                await peer.reach()
            except Refusal as refusal:
                if not (install and refusal.problem.code in ("not_installed", "machine_too_old")):
                    raise
                await self._install(peer, is_upgrade=refusal.problem.code == "machine_too_old")
            self._unproven.discard(peer)
            self._save()
        except Exception:
            self._forget(peer)
            raise

    async def _upgrade(self, peer: Peer) -> None:
        await self._install(peer, is_upgrade=True)
        self._save()

    async def _install(self, peer: Peer, *, is_upgrade: bool) -> None:
        perform = installing.upgrade if is_upgrade else installing.install
        await perform(peer.target, self._variables, lambda step: peer.note(step=step))
        peer.note(step="starting")
        await peer.reach(anew=True)

    def _forget(self, peer: Peer) -> None:
        if self._peers.get(peer.name) is not peer:
            return
        del self._peers[peer.name]
        self._unproven.discard(peer)
        peer.close()
        for forget in self.on_removed:
            forget(peer.name)
        self._tell()

    def _changed(self, _: Peer) -> None:
        self._tell()
        if not self._will_save:
            self._will_save = True
            self._nursery.start_soon(self._save_soon)

    def _tell(self) -> None:
        for listener in list(self.listeners):
            listener()

    async def _save_soon(self) -> None:
        await trio.sleep(_SAVING_PAUSE_SECONDS)
        self._will_save = False
        # This saves only the last known state, so a full disk is no reason to fail.
        with contextlib.suppress(Refusal):
            self._save()

    def _save(self, without: Peer | None = None) -> None:
        self._store.save(
            each.row for each in self.all() if each is not without and each not in self._unproven
        )


def _is_later(theirs: str | None, ours: str) -> bool:
    from packaging.version import InvalidVersion, Version

    try:
        return Version(theirs or "") > Version(ours)
    except InvalidVersion:
        return False
