import pytest

from tests.harness.classroom import Classroom, classroom_services


@pytest.fixture(scope="module")
def services():
    return classroom_services()


@pytest.fixture(scope="module")
def room(installation):
    return Classroom(installation)
