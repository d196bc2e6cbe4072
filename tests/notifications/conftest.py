import pytest

from tests.harness.peers import with_peers


@pytest.fixture(scope="module")
def services():
    return with_peers("notifications")
