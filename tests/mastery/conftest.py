import pytest

from tests.harness.classroom import Classroom


@pytest.fixture(scope="module")
def room(installation):
    return Classroom(installation)
