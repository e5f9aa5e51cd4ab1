"""The drivers, and the real agents, that the contract is tried on."""

from typing import NamedTuple

import pytest

from etabli.protocol.drivers import CAPABILITIES


class Subject(NamedTuple):
    driver: str
    agent: str


CLAUDE = [pytest.param(Subject(name, "claude"), id=name) for name in CAPABILITIES if name != "acp"]
OTHERS = [
    pytest.param(Subject("acp", agent), id=agent, marks=[pytest.mark.new_service, *marks])
    for agent, marks in (("codex", []), ("opencode", []), ("gemini", [pytest.mark.long]))
]

on_claude = pytest.mark.parametrize("subject", CLAUDE)
on_the_sdk = pytest.mark.parametrize("subject", CLAUDE[:1])
on_the_others = pytest.mark.parametrize("subject", OTHERS)
