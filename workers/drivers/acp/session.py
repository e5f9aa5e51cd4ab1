"""The agent's own session: how it is opened or taken up again, and its settings as last told."""

from collections.abc import Awaitable, Iterable
from typing import TypeVar

import msgspec
import trio

from etabli.protocol.modes import EFFORTS, Effort
from etabli.protocol.replies.controls import Model
from etabli.protocol.run import Run
from etabli.protocol.thread import ImageData
from etabli.workers.drivers.acp import schema
from etabli.workers.drivers.acp.peer import INVALID_PARAMS, Peer, RpcError
from etabli.workers.drivers.acp.profiles.profile import Setting

Response = TypeVar("Response", bound=msgspec.Struct)

# The version is that of this driver: a worker does not know the release.
_CLIENT = schema.Implementation("etabli", "1", "Établi")
_MODE = "mode"
_MODELS_NAMED = 12
# Gemini CLI answers `session/load` while its replay is still under way.
_REPLAY_QUIET_SECONDS = 0.1


class Session:
    """A method that the agent refuses, or answers unreadably, raises `RpcError`."""

    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self.agent = schema.InitializeResponse(schema.VERSION)
        # Empty until it is open.
        self.id = ""
        self._options: dict[str, schema.SessionConfigOption] = {}
        self._mode: str | None = None
        self._models: schema.SessionModelState | None = None
        # The effort that the agent had chosen, before one was set.
        self._own_effort: str | None = None

    def _call(self, method: str, params: object, response: type[Response]) -> Awaitable[Response]:
        return _read(method, self._peer.request(method, params), response)

    async def initialize(self) -> None:
        self.agent = await self._call(
            "initialize", schema.InitializeRequest(_CLIENT), schema.InitializeResponse
        )

    @property
    def takes_images(self) -> bool:
        return self.agent.agent_capabilities.prompt_capabilities.image

    @property
    def takes_folders(self) -> bool:
        return self.agent.agent_capabilities.session_capabilities.additional_directories is not None

    async def open_new(self, run: Run) -> None:
        request = schema.NewSessionRequest(run.cwd, [], self._folders(run))
        opened = await self._call("session/new", request, schema.NewSessionResponse)
        self._opened(opened.session_id, opened)

    async def take_up(self, id: str, run: Run) -> str | None:
        """Gives None once the agent has its earlier session again. Else its reason, which can be empty."""
        able, reason = self.agent.agent_capabilities, ""
        # Resuming is tried first, since a load sends the whole thread again, which the journal has already.
        ways = {
            "session/resume": able.session_capabilities.resume is not None,
            "session/load": able.load_session,
        }
        request = schema.LoadSessionRequest(run.cwd, [], self._folders(run), session_id=id)
        for method in (method for method, is_offered in ways.items() if is_offered):
            try:
                self._opened(id, await self._call(method, request, schema.LoadSessionResponse))
            except RpcError as error:
                if error.code == schema.NOT_SIGNED_IN:
                    raise
                reason = str(error)
                continue
            if method == "session/load":
                await self._until_quiet()
            return None
        return reason

    async def _until_quiet(self) -> None:
        while trio.current_time() < (quiet_at := self._peer.heard_at + _REPLAY_QUIET_SECONDS):
            await trio.sleep_until(quiet_at)

    def _folders(self, run: Run) -> tuple[str, ...]:
        return run.extra_folders if self.takes_folders else ()

    def _opened(self, id: str, told: schema.LoadSessionResponse) -> None:
        self.id, self._models = id, told.models
        self._mode = told.modes.current_mode_id if told.modes else None
        self.options_are(told.config_options)

    def prompt(self, text: str, images: Iterable[ImageData]) -> Awaitable[schema.PromptResponse]:
        content: list[schema.TextContent | schema.ImageContent] = [schema.TextContent(text)] if text else []
        content += (schema.ImageContent(each.base64, each.media_type) for each in images)
        return self._call("session/prompt", schema.PromptRequest(self.id, content), schema.PromptResponse)

    def cancel(self) -> None:
        self._peer.notify("session/cancel", schema.CancelNotification(self.id))

    def options_are(self, options: Iterable[schema.SessionConfigOption]) -> None:
        self._options = {each.id: each for each in options}
        if _MODE in self._options:
            self._mode = str(self._options[_MODE].current_value)

    def mode_is(self, mode: str) -> None:
        self._mode = mode

    @property
    def settings(self) -> list[Setting]:
        values = {id: str(each.current_value) for id, each in self._options.items()}
        return [Setting(*each) for each in (values | ({_MODE: self._mode} if self._mode else {})).items()]

    async def set(self, setting: Setting) -> None:
        """Returns once the agent has confirmed it."""
        if setting.option in self._options:
            await self._set_option(*setting)
        elif setting.option == _MODE:
            await self._peer.request("session/set_mode", schema.SetSessionModeRequest(self.id, setting.value))
            self._mode = setting.value
        if setting not in self.settings:
            raise RpcError(INVALID_PARAMS, f"it has not set {setting.option} to {setting.value}")

    async def _set_option(self, id: str, value: str) -> None:
        request = schema.SetSessionConfigOptionRequest(self.id, id, value)
        told = await self._call("session/set_config_option", request, schema.SetSessionConfigOptionResponse)
        self.options_are(told.config_options or self._options.values())

    def _option(self, category: str) -> schema.SessionConfigOption | None:
        return next((each for each in self._options.values() if each.category == category), None)

    @property
    def model(self) -> str | None:
        if option := self._option("model"):
            return str(option.current_value)
        return self._models.current_model_id if self._models else None

    @property
    def models(self) -> list[Model]:
        """An agent tells only the levels of effort of its present model."""
        if option := self._option("model"):
            told = [(value, each.name, each.description) for value, each in option.choices.items()]
        else:
            drafted = self._models.available_models if self._models else []
            told = [(each.model_id, each.name, each.description) for each in drafted]
        return [Model(value, value, name, about or "", self.efforts) for value, name, about in told]

    async def set_model(self, model: str) -> None:
        """Even a model that is not listed is tried, since some agents accept one."""
        offered = [each.value for each in self.models]
        try:
            if option := self._option("model"):
                await self._set_option(option.id, model)
            elif self._models:
                await self._peer.request("session/set_model", schema.SetSessionModelRequest(self.id, model))
                self._models = msgspec.structs.replace(self._models, current_model_id=model)
            else:
                raise RpcError(INVALID_PARAMS, "it offers no choice of model")
        except RpcError as error:
            if model in offered or not offered:
                raise
            named = ", ".join(offered[:_MODELS_NAMED]) + (", …" if offered[_MODELS_NAMED:] else "")
            raise RpcError(error.code, f"it has no model {model}, but has {named}") from error
        self._own_effort = None

    @property
    def efforts(self) -> tuple[Effort, ...]:
        option = self._option("thought_level")
        return tuple(each for each in EFFORTS if option and each in option.choices)

    @property
    def effort(self) -> Effort | None:
        option = self._option("thought_level")
        return next((each for each in EFFORTS if option and each == option.current_value), None)

    async def set_effort(self, effort: Effort | None) -> None:
        option = self._option("thought_level")
        if effort and effort not in self.efforts:
            if self.efforts:
                raise RpcError(INVALID_PARAMS, f"this model's levels of effort are {', '.join(self.efforts)}")
            raise RpcError(INVALID_PARAMS, "this model has no levels of effort")
        if option:
            self._own_effort = self._own_effort or str(option.current_value)
            if (wanted := effort or self._own_effort) != option.current_value:
                await self._set_option(option.id, wanted)


async def _read(method: str, result: Awaitable[object], response: type[Response]) -> Response:
    try:
        return schema.read(response, await result)
    except msgspec.ValidationError as error:
        raise RpcError(INVALID_PARAMS, f"its answer to {method} is unreadable ({error})") from error
