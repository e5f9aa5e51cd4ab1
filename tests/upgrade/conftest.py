import pytest

from tests.browser.conftest import browser, host, playwright, visit  # noqa: F401
from tests.support.installing import released_command


@pytest.fixture
def service(instance):
    """The released service, which `tab` and `run` then belong to."""
    instance.executable = str(released_command())
    return instance.start()
