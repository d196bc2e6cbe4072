import pytest

from tests.harness.keyed import ONLY_EXACT_DUPLICATES, taught_school, with_keyed_generation
from tests.harness.peers import with_peers
from tests.standins.claude import ClaudeStandIn


@pytest.fixture(scope="package")
def stand_in():
    with ClaudeStandIn() as started:
        yield started


@pytest.fixture(scope="package")
def keyed(stores, stand_in, tmp_path_factory):
    folder = tmp_path_factory.mktemp("keyed")
    services = with_peers("generation", "graph-writer", "sync-retry", "notifications", "web")
    with with_keyed_generation(
        stores, folder, stand_in.settings, services, **ONLY_EXACT_DUPLICATES
    ) as made:
        yield made


@pytest.fixture(scope="module")
def school(keyed):
    return taught_school(keyed)


@pytest.fixture
def claude(stand_in):
    """With no requests yet. A test may replace its writers."""
    writers = dict(stand_in.writers)
    stand_in.requests.clear()
    stand_in.alter = lambda kind, *changes: _alter(stand_in, kind, list(changes))
    yield stand_in
    stand_in.writers, stand_in.seconds_a_piece = writers, 0


def _alter(stand_in, kind, changes):
    """Each of the next replies of that kind gets one change: new fields, or a function of it."""
    usual = stand_in.writers[kind]

    def writer(prompt):
        reply, change = usual(prompt), changes.pop(0) if changes else {}
        return reply | (change(reply, prompt) if callable(change) else change)

    stand_in.writers[kind] = writer
