from contextlib import closing

import pytest

from journey_terminology.starter import starter_vocabulary


@pytest.fixture(scope="package")
def vocabulary():
    with closing(starter_vocabulary()) as opened:
        yield opened
