import contextlib

import pytest

from etabli.workers.helpers.index.history_index import HistoryIndex


@pytest.fixture
def ask(instance, monkeypatch):
    """Asks the index of the instance's history in this process, as `etabli search` does."""
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(instance.claude))

    def ask(command):
        with contextlib.closing(HistoryIndex(instance.state)) as index:
            return index.answer_in_full(command, lambda progress: None)

    return ask
