import pytest

from tests.harness.peers import with_peers


@pytest.fixture(scope="module")
def services():
    return with_peers("curriculum", "ingest", "review", "graph-writer", "sync-retry")
