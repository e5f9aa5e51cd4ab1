"""Keeps a session in its run's mode, model and effort, and tells the run what the agent confirms."""

import contextlib
from collections.abc import AsyncIterator

import trio

from etabli.protocol.drivers import Capability
from etabli.protocol.limits import AGENT_ANSWER_SECONDS
from etabli.protocol.modes import Effort, Mode
from etabli.protocol.state import Alert
from etabli.workers.drivers.acp.peer import RpcError
from etabli.workers.drivers.acp.profiles.profile import Profile, Setting
from etabli.workers.drivers.acp.session import Session
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import AlertRaised, Reported, RunUpdated


class Controls:
    """A method that the agent refuses raises `RpcError`."""

    def __init__(
        self, session: Session, profile: Profile, live: LiveState, at_most: tuple[Capability, ...]
    ) -> None:
        self._session = session
        self._profile = profile
        self._live = live
        self._state = live.state
        self._at_most = at_most
        # A mode can take several settings, and what the agent reports between two of them means nothing.
        self._lock = trio.Lock()
        # The agent's settings when the run's mode was last confirmed.
        self._confirmed: list[Setting] = []

    async def set_up(self) -> None:
        """Applies the run's model, effort and mode to a session that has just opened.

        If the person has just chosen the model, a refusal fails the start. A model that is only remembered
        may no longer exist, and the agent then keeps its own.
        """
        run, session = self._state.run, self._session
        if run.next_model and run.next_model != session.model:
            await session.set_model(run.next_model)
        elif run.model and run.model != session.model:
            with contextlib.suppress(RpcError):
                await session.set_model(run.model)
        await self._keep_effort()
        await self._enter(run.mode)

    async def set_mode(self, mode: Mode) -> None:
        async with self._changing():
            await self._enter(mode)

    async def set_model(self, model: str) -> None:
        async with self._changing():
            await self._session.set_model(model)
            await self._keep_effort()
            self._report_to_run()
            # Clients then list the models again, whose levels of effort have changed.
            self._live.apply(
                [RunUpdated(next_model=model), Reported(commands_seq=self._state.commands_seq + 1)]
            )

    async def _keep_effort(self) -> None:
        """A model that lacks the run's level of effort works at its own, and the run says so."""
        try:
            if effort := self._state.run.effort:
                await self._session.set_effort(effort)
        except RpcError as error:
            self._live.apply([RunUpdated(effort=None), AlertRaised(Alert("effort_dropped", str(error)))])

    async def set_effort(self, effort: Effort | None) -> None:
        async with self._changing():
            await self._session.set_effort(effort)
            self._live.apply(RunUpdated(effort=effort and self._session.effort))

    @contextlib.asynccontextmanager
    async def _changing(self) -> AsyncIterator[None]:
        try:
            async with self._lock:
                yield
        finally:
            self._live.wake()  # A prompt waits for this, and a mode that is only half set must be undone.

    @property
    def is_settled(self) -> bool:
        return not (self._lock.locked() or self._has_switched or self._lags)

    @property
    def _has_switched(self) -> bool:
        return self._session.settings != self._confirmed

    @property
    def _lags(self) -> bool:
        """Whether the agent is not in the run's mode.

        It never lags during a turn: an approved plan changes the run's mode, and the agent has the rest of
        that turn to follow.
        """
        wanted = () if self._state.turn else self._profile.settings(self._state.run.mode)
        return any(each not in self._session.settings for each in wanted)

    async def follow(self) -> None:
        """The agent can change its own settings. A mode that the run does not have is undone."""
        while True:
            await self._live.until(lambda: self._has_switched or self._lags)
            async with self._changing():
                if (mode := self._reported_mode()) is None:
                    self._live.apply(AlertRaised(Alert("mode_undone", "")))
                with trio.fail_after(AGENT_ANSWER_SECONDS):
                    await self._enter(mode or self._state.run.mode)

    def _reported_mode(self) -> Mode | None:
        mode: Mode | None = self._state.run.mode
        for setting in self._session.settings:
            if setting not in self._confirmed:
                mode = mode and self._profile.mode_after(mode, setting)
        return mode

    async def _enter(self, mode: Mode) -> None:
        wanted = self._profile.settings(mode)
        for setting in wanted:
            if setting not in self._session.settings:
                await self._session.set(setting)
        if undone := next((each for each in wanted if each not in self._session.settings), None):
            await self._session.set(undone)
        self._confirmed = self._session.settings
        self._live.apply(RunUpdated(mode=mode), wake=False)
        self._report_to_run()

    def _report_to_run(self) -> None:
        session, run = self._session, self._state.run
        has: dict[Capability, object] = {
            "images": session.takes_images,
            "extra_folders": session.takes_folders,
            "models": session.models,
            "effort": session.efforts,
        }
        capabilities = tuple(each for each in self._at_most if has.get(each, True))
        effort = run.effort and session.effort
        self._live.apply(
            RunUpdated(model=session.model, effort=effort, capabilities=capabilities, confirmed=True)
        )
