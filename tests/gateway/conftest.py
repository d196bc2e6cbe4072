import pytest

from tests.gateway.furnished import Furnished
from tests.harness.school import Client


@pytest.fixture(scope="module")
def furnished(installation):
    return Furnished(installation)


@pytest.fixture(scope="module")
def document(installation):
    return Client(installation).get("/openapi.json")
