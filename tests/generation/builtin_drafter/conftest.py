import pytest

from journey_terminology.starter import starter_vocabulary


@pytest.fixture(scope="session")
def vocabulary():
    return starter_vocabulary()
