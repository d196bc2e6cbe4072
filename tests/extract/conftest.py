import pytest

from tests.harness.peers import with_peers


@pytest.fixture(scope="module")
def services():
    """A document is ready, and a decision done, once it is in the graph."""
    return with_peers("extract", "graph-writer", "sync-retry")
