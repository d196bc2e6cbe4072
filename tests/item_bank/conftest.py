import pytest

from tests.harness.peers import with_peers


@pytest.fixture(scope="module")
def services():
    """generation drafts items, and a decision is followed until it is in the graph."""
    return with_peers("item-bank", "generation", "graph-writer", "sync-retry")
