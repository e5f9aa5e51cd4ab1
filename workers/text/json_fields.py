"""Reads an agent's JSON, which can have any shape. A field that is missing or mistyped reads as empty."""

from typing import Any

Json = dict[str, Any]


def string_in(value: Any, key: str) -> str:
    found = value.get(key) if isinstance(value, dict) else None
    return found if isinstance(found, str) else ""


def dict_in(value: Any, key: str) -> Json:
    found = value.get(key) if isinstance(value, dict) else None
    return found if isinstance(found, dict) else {}


def list_in(value: Any, key: str) -> list[Any]:
    found = value.get(key) if isinstance(value, dict) else None
    return found if isinstance(found, list) else []


def without(input: Json, *keys: str) -> Json:
    return {key: value for key, value in input.items() if key not in keys}
