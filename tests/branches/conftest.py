import os

import pytest

from tests.support.shop import Shop


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """The product's git runs in this process here, so it gets the clean environment too."""
    shop = Shop(tmp_path)
    for name in list(os.environ):
        if not name.startswith("PYTEST"):
            monkeypatch.delenv(name)
    for name, value in shop.env.items():
        monkeypatch.setenv(name, value)
    return shop
