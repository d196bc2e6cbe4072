import gc
import os
from contextlib import ExitStack
from functools import cache

import pytest
from hypothesis import settings

from journey_runtime.registry import service_names
from tests.harness.browser import NO_BROWSER, chromium
from tests.harness.installation import Installation, own_corner
from tests.harness.mailbox import Mailbox
from tests.harness.school import School
from tests.harness.stores import any_stores

# Collecting the tests makes many objects, and the default collects far too often.
gc.set_threshold(20_000, 10, 20)

# Every property test tries the same examples on every run.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Over a run this short, the JVM's optimising compiler and G1 cost more than they save.
os.environ.setdefault("JOURNEY_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
# Tests kill processes, and what those wrote stays with the kernel.
os.environ.setdefault("JOURNEY_POSTGRES_OPTIONS", "fsync=off full_page_writes=off")

Installation.forks = True

_shared_installation = ExitStack()

_NEED_STORES = {"stores", "own_stores"}
# A folder's tests that need stores run on one worker, and the longest folders are handed out first.
# The tests that need no stores then go file by file to whichever worker is free.
_LONGEST = ("system", "web", "flows", "gateway", "insights", "curriculum", "cli", "mastery")


def _group_of(item):
    folder = item.path.parent.name
    if folder == "system" or "stores" in item.fixturenames:
        return folder
    return f"{folder}-{item.path.stem}"


def _place_of(item):
    group = _group_of(item)
    place = _LONGEST.index(group) if group in _LONGEST else len(_LONGEST)
    return place, not item.get_closest_marker("stack")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(_group_of(item)))
        if _NEED_STORES & set(item.fixturenames):
            item.add_marker(pytest.mark.stack)
    # Stable, so that a file's tests keep their order.
    items.sort(key=_place_of)


def pytest_collection_finish():
    # Or the collector would keep walking all that has been imported.
    gc.freeze()


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown(item, nextitem):
    # An installation that nobody uses still takes a twelfth of a core.
    if nextitem and nextitem.path.parent != item.path.parent:
        _shared_installation.close()


def pytest_terminal_summary(terminalreporter):
    reasons = {str(report.longrepr[-1]) for report in terminalreporter.stats.get("skipped", ())}
    for reason in reasons:
        if NO_BROWSER in reason:
            terminalreporter.write_line(reason.removeprefix("Skipped: "), yellow=True)


@pytest.fixture(scope="session", autouse=True)
def own_state_folder(tmp_path_factory):
    """`journey up` keeps its journal of withdrawals there, outside its home."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="session")
def stores():
    with any_stores() as started:
        yield started


@pytest.fixture(scope="session")
def drop_folder(tmp_path_factory):
    """Each school's upload events may point into the folder here that has its id."""
    return tmp_path_factory.mktemp("drop")


@pytest.fixture(scope="session")
def mailbox():
    with Mailbox() as started:
        yield started


@pytest.fixture(scope="module")
def services():
    """Which services `installation` has. A service's folder narrows it in its conftest.py."""
    return service_names()


@pytest.fixture(scope="session")
def installation_with(stores, drop_folder, mailbox, tmp_path_factory):
    """Keeps the last installation running until a test needs other services, or its folder ends."""
    allowed = {"JOURNEY_ALLOWED_URIS": f"{drop_folder.as_uri()}/{{institution}}"}
    mail = {
        name.replace("_", "_NOTIFICATIONS_", 1): value for name, value in mailbox.settings.items()
    }

    @cache
    def start(*services):
        _shared_installation.close()
        _shared_installation.callback(start.cache_clear)
        corner = _shared_installation.enter_context(own_corner(stores))
        home = tmp_path_factory.mktemp("home")
        made = Installation(corner, home, services, **allowed, **mail)
        _shared_installation.enter_context(made).start("all")
        return made

    with _shared_installation:
        yield start


@pytest.fixture(scope="module")
def installation(installation_with, services):
    """The services in one process, with the built-in providers. accounts has no mail server."""
    return installation_with(*services)


@pytest.fixture
def school(installation):
    return School(installation)
