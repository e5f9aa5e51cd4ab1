"""Installs this very version on another machine, over one ssh connection.

`unpacking.py` is sent first, and runs there. It says what the machine is; `packing.py`, in a process of its
own here, answers with an archive made for it.
"""

import contextlib
import sys
from collections.abc import AsyncIterator, Callable, Mapping
from pathlib import Path

import trio
from trio.abc import ReceiveStream

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.machines import Step
from etabli.protocol.text import last_line
from etabli.supervisor.machines.reaching import ssh
from etabli.supervisor.machines.reaching.children import owning, start, start_ssh
from etabli.supervisor.machines.reaching.failures import quoted, why_ended
from etabli.supervisor.machines.reaching.ssh import Target
from etabli.supervisor.processes.environment import python_command

_MARK = "etabli-installer"
_LOOKING_SECONDS = 45
_WHOLE_SECONDS = 3600
_LINE_BYTES = 64 * 1024
_PYTHONS = ("python3.14", "python3.13", "python3.12", "python3.11")


async def install(target: Target, variables: Mapping[str, str], progress: Callable[[Step], None]) -> None:
    """Installs this version. A service that is running over there stays on its old code."""
    await _Installation(target, variables, progress).perform("install")


async def upgrade(target: Target, variables: Mapping[str, str], progress: Callable[[Step], None]) -> None:
    """Also moves the service over there onto the new code. Its runs go on."""
    await _Installation(target, variables, progress).perform("upgrade")


def _starting_script(program_bytes: int, action: str) -> str:
    """Finds a Python. One of our own version comes first, since our compiled packages fit it."""
    ours = f"python3.{sys.version_info.minor}"
    is_recent = '"$1" -I -c "import sys; sys.exit(sys.version_info < (3, 11))" </dev/null >/dev/null 2>&1'
    # This prints the mark, and only then is `unpacking.py` sent on stdin. If it were sent earlier, a start-up
    # file of the shell could read it away.
    boot = (
        f"import sys; print(); print(sys.argv[1], flush=True); exec(sys.stdin.buffer.read({program_bytes}))"
    )
    use = f'use() {{ {is_recent} && exec "$1" -I -c "{boot}" {_MARK} {ssh.INSTALLED_IN} {action}; }}'
    places = [ours, "python3", *_PYTHONS, *ssh.places_of("python3")]
    return "; ".join([use, *(f"use {each}" for each in places), ssh.give_up(ssh.NO_PYTHON)])


class _Installation:
    def __init__(
        self, target: Target, variables: Mapping[str, str], progress: Callable[[Step], None]
    ) -> None:
        if target.program and not target.program.endswith(ssh.INSTALLED_PROGRAM):
            raise Refusal("not_our_program", target.program)
        self._target = target
        self._variables = variables
        self._progress = progress
        self._has_begun = False
        self._is_done = False
        self._refusal: Refusal | None = None

    async def perform(self, action: str) -> None:
        self._progress("looking")
        program = Path(__file__).with_name("unpacking.py").read_bytes()
        command = ssh.ssh_command(self._target, _starting_script(len(program), action))
        process, status = await start_ssh(command, self._variables), None
        async with owning(process) as stderr:
            with trio.move_on_after(_LOOKING_SECONDS) as patience:
                async with trio.open_nursery() as nursery:
                    await self._converse(process, program, patience, nursery)
                    status = await process.wait()
                    nursery.cancel_scope.cancel()
            said = await stderr.last_words()
        if self._refusal:
            raise self._refusal
        if not self._has_begun:
            raise await why_ended(self._target, status, said, self._variables)
        if not self._is_done:
            raise Refusal("install_failed", quoted(last_line(said)) or "it did not answer in time")

    async def _converse(
        self, process: trio.Process, program: bytes, patience: trio.CancelScope, nursery: trio.Nursery
    ) -> None:
        assert process.stdin
        assert process.stdout
        is_packing = False
        async for line in _lines(process.stdout):
            mark, word, rest = (*line.split(" ", 2), "", "")[:3]
            match word if mark == _MARK else None:
                case "" if not self._has_begun:
                    self._has_begun = True
                    with contextlib.suppress(trio.BrokenResourceError):
                        await process.stdin.send_all(program)
                case "facts" if not is_packing:
                    is_packing = True
                    patience.relative_deadline = _WHOLE_SECONDS
                    nursery.start_soon(self._send_archive, rest, process)
                case "installing":
                    self._progress("installing")
                case "done":
                    self._is_done = True
                case "disk_full":
                    self._refusal = Refusal("machine_disk_full", self._target.destination)
                case "no_index":
                    self._refusal = Refusal("no_packages", quoted(rest))
                case "failed":
                    self._refusal = self._refusal or Refusal("install_failed", quoted(rest))

    async def _send_archive(self, facts: str, there: trio.Process) -> None:
        self._progress("packing")
        packer = await start(python_command(f"{__package__}.packing"), self._variables)
        assert packer.stdin
        assert packer.stdout
        assert there.stdin
        async with owning(packer) as stderr:
            # A broken pipe is not the cause: the other machine reports why it stopped reading.
            with contextlib.suppress(trio.BrokenResourceError):
                await packer.stdin.send_all(f"{facts}\n".encode())
                await there.stdin.send_all(await packer.stdout.receive_some())
                self._progress("copying")
                async for chunk in packer.stdout:
                    await there.stdin.send_all(chunk)
                await packer.wait()
            if (packer.returncode or 0) > 0:
                self._refusal = Refusal("install_failed", quoted(last_line(await stderr.last_words())))
        await there.stdin.aclose()


async def _lines(stream: ReceiveStream) -> AsyncIterator[str]:
    rest = b""
    async for chunk in stream:
        *lines, rest = (rest[-_LINE_BYTES:] + chunk).split(b"\n")
        for line in lines:
            yield line.decode(errors="replace")
