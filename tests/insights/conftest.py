import pytest

from tests.harness.peers import with_peers

# A mapped school has lectures, items and answers, all of which must reach the graph.
_INPUTS = "ingest", "lod-enricher", "hetionet-importer", "exams", "graph-writer", "sync-retry"


@pytest.fixture(scope="module")
def services():
    return with_peers("insights", "notifications", *_INPUTS)
