import pytest

from journey_lod_enricher.lookup.terminology import Terminology
from journey_lod_enricher.sources.starter import Starter
from journey_terminology.starter import starter_vocabulary


@pytest.fixture(scope="session")
def starter():
    return Starter(starter_vocabulary())


@pytest.fixture
def terminology(starter):
    return Terminology(starter)
