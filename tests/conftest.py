import contextlib

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support", "tests.crash", "tests.terminal", "tests.upgrade")

from tests.support.agents import install_agents  # noqa: E402
from tests.support.instance import Instance, fresh_instance  # noqa: E402
from tests.support.machines import fresh_machine  # noqa: E402
from tests.support.reuse import Spare, can_reuse  # noqa: E402

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("long", settings.get_profile("seeded"), derandomize=False, max_examples=7500)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--firefox", action="store_true", help="run the chosen tests of tests/browser in Firefox"
    )


def pytest_collection_modifyitems(items):
    for item in items:
        if "instance" in item.fixturenames:
            item.add_marker("real")


@pytest.fixture(scope="session")
def spare():
    with contextlib.closing(Spare()) as spare:
        yield spare


@pytest.fixture
def instance(request, spare):
    failures = request.session.testsfailed
    lent = spare.lent(has_passed=lambda: request.session.testsfailed == failures)
    with lent if can_reuse(request.node) else fresh_instance() as instance:
        earlier = instance.log.stat().st_size if instance.log.exists() else 0
        yield instance
        log = instance.log.read_bytes()[earlier:].decode() if instance.log.exists() else ""
    print(log)
    assert "Traceback" not in log


@pytest.fixture
def agents(instance):
    """The other agents are installed. List it before `service`, `tab` or `page`."""
    assert not instance.process, "The service has started without them"
    return install_agents(instance)


@pytest.fixture
def service(instance):
    return instance if instance.process else instance.start()


@pytest.fixture
def tab(service):
    return service.tab()


@pytest.fixture
def run(service, tab):
    """A run in the project, which `tab` watches."""
    return tab.open(service.project)


@pytest.fixture
def machine(instance):
    """Another machine, named `desk`. Its service is not started, and it has not joined any hub."""
    with fresh_machine() as machine:
        yield machine
        log = machine.instance.log.read_text() if machine.instance.log.exists() else ""
    assert "Traceback" not in log, log


@pytest.fixture
def other_service(service):
    """A second Établi that shares only Claude Code's files: to the first, a CLI in some terminal."""
    other = Instance(service.folder("other"))
    other.env["CLAUDE_CONFIG_DIR"] = str(service.claude)
    yield other.start()
    other.close()
