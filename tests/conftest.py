import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.support", "tests.crash", "tests.terminal", "tests.upgrade")

from tests.support.instance import Instance, fresh_instance  # noqa: E402

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    for item in items:
        if "instance" in item.fixturenames:
            item.add_marker("real")


@pytest.fixture
def instance():
    with fresh_instance() as instance:
        yield instance
        log = instance.log.read_text() if instance.log.exists() else ""
    print(log)
    assert "Traceback" not in log


@pytest.fixture
def service(instance):
    return instance.start()


@pytest.fixture
def tab(service):
    return service.tab()


@pytest.fixture
def run(service, tab):
    """A run in the project, which `tab` watches."""
    return tab.open(service.project)


@pytest.fixture
def other_service(service):
    """A second Établi that shares only Claude Code's files: to the first, a CLI in some terminal."""
    other = Instance(service.folder("other"))
    other.env["CLAUDE_CONFIG_DIR"] = str(service.claude)
    yield other.start()
    other.close()
