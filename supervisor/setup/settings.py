"""The service's settings: defaults, then config.toml, then flags."""

import difflib
import math
import os
import re
import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from etabli.protocol.drivers import DEFAULT_AGENT
from etabli.protocol.limits import PREVIEWS
from etabli.protocol.private.config import ConfigError, decode_config, prices_in
from etabli.supervisor.setup.address import is_loopback
from etabli.supervisor.setup.errors import SetupError

PORT_MARK = "{port}"
_PREVIEWS_ABOVE = 10
_LAST_PREVIEW_PORT = 65536 - PREVIEWS


class Settings(msgspec.Struct, frozen=True):
    host: str = "127.0.0.1"
    port: int = 7411
    no_browser: bool = False
    max_sessions: int = 6
    idle_timeout: float = 1800
    request_timeout: float = 900
    continue_after_limit: bool = False
    cli_path: str | None = None
    # It ends with a slash.
    public_url: str | None = None
    tls_cert: str | None = None
    tls_key: str | None = None
    notify_command: tuple[str, ...] = ()
    notify_details: bool = False
    preview_port: int | None = None
    # An origin with PORT_MARK in it.
    preview_url: str | None = None
    # The command of each `[agents.NAME]`.
    agents: dict[str, tuple[str, ...]] = {}

    @property
    def first_preview_port(self) -> int:
        """Zero stands for any free port."""
        if self.preview_port is not None:
            return self.preview_port
        usual = self.port + _PREVIEWS_ABOVE
        return usual if self.port and usual <= _LAST_PREVIEW_PORT else 0


_URL = re.compile(
    r"(https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d{1,5})?)((?:/[\w.~-]+)*)/?", re.ASCII | re.IGNORECASE
)
_AGENT_NAME = re.compile(r"\w[\w-]{0,39}")
_PATHS = ("cli_path", "tls_cert", "tls_key")


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip()) and value.isprintable()


def _is_duration(value: Any) -> bool:
    return type(value) in (int, float) and 0 < value < math.inf


def _is_preview_url(value: Any) -> bool:
    if not isinstance(value, str) or PORT_MARK not in value:
        return False
    url = _URL.fullmatch(value.strip().replace(PORT_MARK, "1"))
    return bool(url and not url[2])


def _words(value: Any) -> tuple[str, ...]:
    """Takes a list of arguments, or splits a line as a shell would. No shell runs it."""
    try:
        words = shlex.split(value) if isinstance(value, str) else value
    except ValueError:
        return ()
    is_valid = isinstance(words, list) and all(isinstance(word, str) and "\0" not in word for word in words)
    return tuple(words) if is_valid and words and words[0].strip() else ()


_SWITCH = (lambda value: isinstance(value, bool), "true or false")
# For each key: what a value must pass, and how an error describes that.
_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "host": (_is_text, "a host name or an address"),
    "port": (lambda value: type(value) is int and 0 <= value <= 65535, "a whole number from 0 to 65535"),
    "no_browser": _SWITCH,
    "max_sessions": (lambda value: type(value) is int and value >= 1, "a whole number, 1 or more"),
    "idle_timeout": (_is_duration, "a number of seconds above 0"),
    "request_timeout": (_is_duration, "a number of seconds above 0"),
    "continue_after_limit": _SWITCH,
    "cli_path": (_is_text, "the path of a program"),
    "public_url": (
        lambda value: isinstance(value, str) and bool(_URL.fullmatch(value.strip())),
        "an address such as https://host:port/path",
    ),
    "preview_port": (
        lambda value: type(value) is int and 0 <= value <= _LAST_PREVIEW_PORT,
        f"a whole number from 0 to {_LAST_PREVIEW_PORT}",
    ),
    "preview_url": (_is_preview_url, "an address with no path, such as https://preview-{port}.host"),
    "tls_cert": (_is_text, "the path of a PEM file"),
    "tls_key": (_is_text, "the path of a PEM file"),
    "notify_command": (lambda value: bool(_words(value)), "a program and its arguments"),
    "notify_details": _SWITCH,
}


class LatestSettings:
    """Follows config.toml while the service runs, so that correcting an agent's program takes no reload."""

    def __init__(self, file: Path, flags: Mapping[str, Any], at_start: Settings) -> None:
        self.file = file
        self.flags = flags
        # Why the file cannot be used as it is now. Empty if it can.
        self.fault = ""
        self._settings = at_start
        self._parsed: bytes | None = None

    def reread(self) -> Settings:
        """While the file is broken, this gives the last settings that were good."""
        try:
            # One opening of a run asks several times, and parsing costs far more than reading.
            if (data := _bytes_of(self.file)) != self._parsed:
                self._settings, self._parsed = _settings_in(data, self.file, self.flags), data
            self.fault = ""
        except SetupError as error:
            self.fault = str(error)
        return self._settings


def load_settings(file: Path, flags: Mapping[str, Any]) -> Settings:
    return _settings_in(_bytes_of(file), file, flags)


def _settings_in(data: bytes, file: Path, flags: Mapping[str, Any]) -> Settings:
    values: dict[str, Any] = {}
    for written, value in _decoded(data, file).items():
        key = written.replace("-", "_")
        if key == "agents":
            values[key] = _agents(value, file)
            continue
        if key not in _RULES:
            raise SetupError(f"{file} has an unknown key, {written!r}; {_hint(key)}")
        if key in values:
            raise SetupError(f"{file} sets {key} twice.")
        values[key] = _checked(key, value, f"In {file}, {written}", file.parent)
    for key, value in flags.items():
        values[key] = _checked(key, value, "--" + key.replace("_", "-"), Path())
    return _coherent(Settings(**values))


def load_agents(file: Path) -> dict[str, tuple[str, ...]]:
    """Reads only the agents. The other settings may be valid only together with the service's flags."""
    return _agents(_decoded(_bytes_of(file), file).get("agents", {}), file)


def _agents(tables: object, file: Path) -> dict[str, tuple[str, ...]]:
    if not isinstance(tables, dict):
        raise SetupError(f"In {file}, agents must hold a table for each agent, as in [agents.NAME].")
    commands = {}
    for agent, table in tables.items():
        name = f"In {file}, agents.{agent}"
        if not isinstance(table, dict):
            raise SetupError(f"{name} must be a table with a command, as in [agents.NAME].")
        if not _AGENT_NAME.fullmatch(agent):
            raise SetupError(
                f"{name} must be named with at most 40 letters, digits, hyphens and underscores."
            )
        if agent == DEFAULT_AGENT:
            raise SetupError(f"{name} is Claude Code's name; cli_path chooses its program.")
        if unknown := sorted(table.keys() - {"command"}):
            raise SetupError(f"{name} has an unknown key, {unknown[0]!r}; its only key is command.")
        if "command" not in table:
            raise SetupError(f"{name} lacks its command.")
        # An agent's command follows the same rules as `notify_command`.
        commands[agent] = _checked("notify_command", table["command"], f"{name}.command", file.parent)
    return commands


def check_changes(file: Path, changes: Mapping[str, Any]) -> None:
    """Refuses a value that the service would not start with, and a file that cannot be understood."""
    for key, value in changes.items():
        _checked(key, value, key, file.parent)
    _decoded(_bytes_of(file), file)


def _coherent(settings: Settings) -> Settings:
    if not is_loopback(settings.host) and not settings.public_url:
        raise SetupError(
            f"Listening on {settings.host}, beyond loopback, needs the address that devices will use, "
            "given as --public-url."
        )
    if settings.tls_key and not settings.tls_cert:
        raise SetupError("tls_key needs its certificate, given as tls_cert.")
    if settings.tls_cert and (settings.public_url or "").startswith("http:"):
        raise SetupError("With a certificate, public_url must start with https.")
    if settings.preview_url and not (settings.public_url and settings.first_preview_port):
        raise SetupError("preview_url needs public_url, and a preview_port that is not 0.")
    return settings


def _hint(key: str) -> str:
    keys = [*_RULES, "agents", "prices"]
    close = difflib.get_close_matches(key.lower(), keys, n=1)
    return f"did you mean {close[0]}?" if close else f"the keys are {', '.join(keys)}."


def _checked(key: str, value: Any, name: str, base: Path) -> Any:
    is_valid, expected = _RULES[key]
    if not is_valid(value):
        raise SetupError(f"{name} must be {expected}, not {value!r}.")
    if key in _PATHS:
        return str((base / os.path.expanduser(value)).absolute())  # noqa: PTH111
    if key == "notify_command":
        program, *arguments = _words(value)
        return (_checked("cli_path", program, name, base) if "/" in program else program, *arguments)
    if key == "public_url" and (url := _URL.fullmatch(value.strip())):
        return f"{url[1].lower()}{url[2]}/"
    if key == "preview_url":
        return value.strip().lower().removesuffix("/")
    return value.strip() if isinstance(value, str) else value


def _bytes_of(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return b""
    except OSError as error:
        raise SetupError(f"{file} cannot be read: {error.strerror}.") from error


def _decoded(data: bytes, file: Path) -> dict[str, Any]:
    if not data:
        return {}  # A start with no file then need not import the parser.
    try:
        config = decode_config(data, str(file))
        # Only checked here: the history helper reads them itself, so that a change needs no reload.
        prices_in(config, str(file))
    except ConfigError as error:
        raise SetupError(str(error)) from error
    return {key: value for key, value in config.items() if key != "prices"}
