import contextlib

import pytest

from etabli.workers.helpers.index.keeper import Keeper


@pytest.fixture
def ask(instance, monkeypatch):
    """Asks the index of the instance's history in this process, as `etabli search` does."""
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(instance.claude))

    def ask(command):
        with contextlib.closing(Keeper(instance.state)) as keeper:
            return keeper.answer_in_full(command, lambda progress: None)

    return ask
