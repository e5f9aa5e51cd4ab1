"""What both the service and the history helper read in config.toml: its text, and its prices."""

import math
import tomllib
from typing import Any, NamedTuple

from etabli.protocol.text import decode_text

# The variable that gives the file's path to the history helper.
CONFIG_VARIABLE = "ETABLI_CONFIG_FILE"

# What Anthropic usually asks for its cache, as a share of the price of input.
_CACHE_SHARES = {"cache_read": 0.1, "cache_write": 1.25, "cache_write_1h": 2}


class ConfigError(Exception):
    """Its message is a sentence that names the file."""


class Price(NamedTuple):
    """In US dollars for a million tokens."""

    input: float
    output: float
    cache_read: float
    cache_write: float
    cache_write_1h: float


def decode_config(data: bytes, file: str) -> dict[str, Any]:
    try:
        text = decode_text(data)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ConfigError(f"Line {line} of {file} is not UTF-8; save the file in that encoding.") from error
    try:
        return tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(f"{file} is not valid TOML: {error}.") from error


def prices_in(config: dict[str, Any], file: str) -> dict[str, Price]:
    """Reads the prices of config.toml, by model."""
    tables = config.get("prices", {})
    if not isinstance(tables, dict):
        raise ConfigError(f'In {file}, prices must hold a table for each model, as in [prices."MODEL"].')
    return {model: _price(table, f"In {file}, prices.{model}") for model, table in tables.items()}


def _price(table: object, name: str) -> Price:
    if not isinstance(table, dict):
        raise ConfigError(f"{name} must be a table with input and output, not {table!r}.")
    rates = {}
    for written, value in table.items():
        key = written.replace("-", "_")
        if isinstance(value, dict):
            raise ConfigError(
                f"{name}.{written} is a table; put quotes around a model's name that has a dot."
            )
        if key not in Price._fields:
            keys = ", ".join(Price._fields)
            raise ConfigError(f"{name} has an unknown key, {written!r}; the keys are {keys}.")
        if type(value) not in (int, float) or not 0 <= value < math.inf:
            raise ConfigError(f"{name}.{written} must be a number of dollars, 0 or more, not {value!r}.")
        rates[key] = value
    if missing := [key for key in ("input", "output") if key not in rates]:
        raise ConfigError(f"{name} lacks {' and '.join(missing)}.")
    return Price(**{key: share * rates["input"] for key, share in _CACHE_SHARES.items()} | rates)
