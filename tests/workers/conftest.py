import contextlib
import os
from unittest import mock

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


@pytest.fixture
def home(instance):
    """The instance, with its clean environment in this process too, for code that is called directly."""
    with mock.patch.dict(os.environ, instance.env, clear=True):
        yield instance
