"""Every test in this folder runs once for each driver, and may ask only what its run's capabilities are."""

import pytest

from etabli.protocol.drivers import CAPABILITIES


@pytest.fixture(params=CAPABILITIES)
def driver(request):
    return request.param


@pytest.fixture
def open_run(instance, driver):
    """Opens a run of the driver in the project, with consent, and has the tab watch it."""
    return lambda tab, **fields: tab.open(instance.project, trust=True, driver=driver, **fields)


@pytest.fixture
def run(tab, open_run):
    return open_run(tab)


@pytest.fixture
def capabilities(tab, run):
    """As a client learns them."""
    return tab.state(run)["run"]["capabilities"]
