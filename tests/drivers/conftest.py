"""A test that opens a run here does so on every subject, and may ask only what its capabilities are."""

import pytest

from tests.drivers.subjects import CLAUDE, OTHERS
from tests.support.agents import install_agents


@pytest.fixture(params=CLAUDE + OTHERS)
def subject(request):
    return request.param


@pytest.fixture
def instance(instance, request):
    subject = request.getfixturevalue("subject") if "subject" in request.fixturenames else None
    return install_agents(instance) if subject and subject.agent != "claude" else instance


@pytest.fixture
def driver(subject):
    return subject.driver


@pytest.fixture
def open_run(instance, subject):
    """Opens a run of the driver in the project, with consent, and has the tab watch it."""
    return lambda tab, **fields: tab.open(instance.project, trust=True, **subject._asdict(), **fields)


@pytest.fixture
def run(tab, open_run):
    return open_run(tab)


@pytest.fixture
def capabilities(tab, run):
    """As a client learns them."""
    return tab.state(run)["run"]["capabilities"]
