import pytest

from tests.harness.peers import with_peers


@pytest.fixture(scope="module")
def services():
    """A document is ready once embed, extract and the graph have reported on it."""
    return with_peers("ingest", "embed", "extract", "graph-writer", "sync-retry")
