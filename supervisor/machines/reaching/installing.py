"""Installs this very version on another machine, over one ssh connection.

`far_end.py` is sent first, and runs there. It says what the machine is; `packing.py`, in a process of its
own here, answers with an archive made for it.
"""

import contextlib
import subprocess
import sys
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from pathlib import Path

import trio
from trio.abc import ReceiveStream

from etabli.protocol.refusals import Refusal
from etabli.protocol.replies.machines import Step
from etabli.supervisor.machines.reaching import ssh
from etabli.supervisor.machines.reaching.failures import STDERR_BYTES, quiet_variables, quoted, why_ended
from etabli.supervisor.machines.reaching.ssh import Target
from etabli.supervisor.processes.environment import python_command

_MARK = "etabli-installer"
_LOOKING_SECONDS = 45
_WHOLE_SECONDS = 3600
_LINE_BYTES = 64 * 1024
_PYTHONS = ("python3.14", "python3.13", "python3.12", "python3.11")


async def install(target: Target, variables: Mapping[str, str], progress: Callable[[Step], None]) -> None:
    """Leaves alone a service that runs there."""
    await _Installation(target, variables, progress).perform("install")


async def upgrade(target: Target, variables: Mapping[str, str], progress: Callable[[Step], None]) -> None:
    """Also moves the service over there onto the new code. Its runs go on."""
    await _Installation(target, variables, progress).perform("upgrade")


def _starting_script(program_bytes: int, action: str) -> str:
    """Finds a Python. One of our own version comes first, since our compiled packages fit it."""
    ours = f"python3.{sys.version_info.minor}"
    is_recent = '"$1" -I -c "import sys; sys.exit(sys.version_info < (3, 11))" </dev/null >/dev/null 2>&1'
    # It asks for its program, so that no start-up file can have read it.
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
        self._variables = quiet_variables(variables)
        self._progress = progress
        self._has_begun = False
        self._is_done = False
        self._refusal: Refusal | None = None

    async def perform(self, action: str) -> None:
        self._progress("looking")
        program = Path(__file__).with_name("far_end.py").read_bytes()
        command = ssh.ssh_command(self._target, _starting_script(len(program), action))
        stderr, status = bytearray(), None
        try:
            process = await self._start(command)
        except OSError as error:
            raise Refusal("no_ssh") from error
        with trio.move_on_after(_LOOKING_SECONDS) as patience:
            async with _owning(process, stderr) as nursery:
                await self._converse(process, program, patience, nursery)
                status = await process.wait()
        if self._refusal:
            raise self._refusal
        if not self._has_begun:
            raise await why_ended(self._target, status, stderr.decode(errors="replace"), self._variables)
        if not self._is_done:
            raise Refusal("install_failed", _last_line(stderr) or "it did not answer in time")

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

    async def _send_archive(self, facts: str, far_end: trio.Process) -> None:
        self._progress("packing")
        packer = await self._start(python_command(f"{__package__}.packing"))
        assert packer.stdin
        assert packer.stdout
        assert far_end.stdin
        stderr = bytearray()
        async with _owning(packer, stderr):
            # If the far end stops reading, it says why.
            with contextlib.suppress(trio.BrokenResourceError):
                await packer.stdin.send_all(f"{facts}\n".encode())
                await far_end.stdin.send_all(await packer.stdout.receive_some())
                self._progress("copying")
                async for chunk in packer.stdout:
                    await far_end.stdin.send_all(chunk)
                await packer.wait()
        if (packer.returncode or 0) > 0:
            self._refusal = Refusal("install_failed", _last_line(stderr))
        await far_end.stdin.aclose()

    async def _start(self, command: Sequence[str]) -> trio.Process:
        pipe = subprocess.PIPE
        return await trio.lowlevel.open_process(
            command,
            env=self._variables,
            cwd="/",
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            start_new_session=True,
        )


@contextlib.asynccontextmanager
async def _owning(process: trio.Process, stderr: bytearray) -> AsyncIterator[trio.Nursery]:
    """Keeps the end of the process's stderr, and ends it on the way out."""
    is_read = trio.Event()

    async def read(stream: ReceiveStream) -> None:
        async for chunk in stream:
            stderr[:] = (stderr + chunk)[-STDERR_BYTES:]
        is_read.set()

    try:
        async with trio.open_nursery() as nursery:
            assert process.stderr
            nursery.start_soon(read, process.stderr)
            yield nursery
            process.terminate()
            # A child of its own may keep the pipe open.
            with trio.move_on_after(1):
                await is_read.wait()
            nursery.cancel_scope.cancel()
    finally:
        process.kill()
        with trio.CancelScope(shield=True):
            await process.wait()
            for pipe in filter(None, (process.stdin, process.stdout, process.stderr)):
                await pipe.aclose()


async def _lines(stream: ReceiveStream) -> AsyncIterator[str]:
    rest = b""
    async for chunk in stream:
        *lines, rest = (rest[-_LINE_BYTES:] + chunk).split(b"\n")
        for line in lines:
            yield line.decode(errors="replace")


def _last_line(stderr: bytearray) -> str:
    return quoted(stderr.decode(errors="replace").strip().rpartition("\n")[2])
