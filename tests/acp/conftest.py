import functools
import os

import pytest

from etabli.protocol.private.run_folder import OWNER_VARIABLE
from tests.acp.hosting import hosting


@pytest.fixture
def fake(tmp_path, monkeypatch, mock_clock):
    """Hosts a run of the fake agent, given its settings."""
    monkeypatch.setenv(OWNER_VARIABLE, str(tmp_path))
    monkeypatch.setenv("HOME", str(tmp_path))
    return functools.partial(hosting, tmp_path)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty folder, under a home that is `tmp_path`."""
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path), "ETABLI_OWNER": str(tmp_path / "state")})
    (folder := tmp_path / "work" / "project").mkdir(parents=True)
    return folder
