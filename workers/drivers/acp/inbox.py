"""Takes all that an agent sends of its own accord: updates, requests, and lines that are no message."""

import contextlib
from collections.abc import Iterator

import structlog

from etabli.protocol.state import Alert
from etabli.workers.drivers.acp import schema
from etabli.workers.drivers.acp.journal.writer import Journal
from etabli.workers.drivers.acp.peer import INVALID_PARAMS, METHOD_NOT_FOUND, RpcError, Work
from etabli.workers.drivers.acp.session import Session
from etabli.workers.drivers.acp.turns import Turns
from etabli.workers.drivers.acp.updates import Translator
from etabli.workers.run.live_state import LiveState
from etabli.workers.state.events import AlertRaised

log = structlog.get_logger()

_GARBLED_LINES_TOLD = 20


class Inbox:
    def __init__(self, live: LiveState, journal: Journal, translator: Translator, turns: Turns) -> None:
        self._live = live
        self._journal = journal
        self._translator = translator
        self._turns = turns
        # None until the agent's process is there.
        self.session: Session | None = None
        self._garbled: list[str] = []

    def notified(self, method: str, params: object) -> None:
        """As the protocol asks, any other notification is ignored."""
        if method == "session/update" and (session := self.session):
            with contextlib.suppress(RpcError), self._forgiving(method):
                told = schema.read(schema.SessionNotification, params)
                # A session's first updates can come before its id.
                if session.id in ("", told.session_id):
                    self._translator.take(told.update, session, self._live.clock())
                else:
                    self._translator.take_foreign(told.update, self._live.clock())

    def asked(self, method: str, params: object) -> Work:
        if method != "session/request_permission":
            raise RpcError(METHOD_NOT_FOUND, f"Établi does not offer {method}")
        with self._forgiving(method):
            work = self._turns.asked(params)

        async def answer() -> object:
            with self._forgiving(method):
                return await work()

        return answer

    @contextlib.contextmanager
    def _forgiving(self, method: str) -> Iterator[None]:
        """A call holds free JSON. An odd message costs that message, and not the run."""
        try:
            yield
        except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            log.warning("message not understood", method=method, error=repr(error))
            self._journal.apply(self._translator.unknown(method))
            raise RpcError(INVALID_PARAMS, f"Établi cannot read it: {error}") from error

    def garbled(self, line: str) -> None:
        if len(self._garbled) < _GARBLED_LINES_TOLD:
            self._garbled.append(line)
            self._live.apply(AlertRaised(Alert("not_json", line), is_minor=True))

    def with_garbled(self, cause: str) -> str:
        """Adds the first line that was not JSON to the cause of a failed start.

        A program that is no agent, or that wants a keyboard, usually says so there in plain words.
        """
        if self._garbled:
            return f"{cause}. It printed something that is not JSON-RPC: {self._garbled[0]}"
        return cause
