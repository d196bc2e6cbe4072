"""Every service in its own process, on stores that these tests may stop and wipe."""

import pytest

from journey_runtime.registry import service_names
from journey_stack import addresses, stores
from tests.harness.collector import Collector
from tests.harness.installation import Installation, own_corner
from tests.harness.school import School
from tests.harness.stores import temporary_stores


@pytest.fixture(scope="package")
def own_stores():
    with pytest.MonkeyPatch.context() as patch:
        for variables in addresses.VARIABLES.values():
            for variable in variables:
                patch.delenv(variable, raising=False)
        with temporary_stores() as started:
            yield started


@pytest.fixture(scope="package")
def collector():
    with Collector() as started:
        yield started


@pytest.fixture(scope="package")
def installed(own_stores, collector, tmp_path_factory):
    home, settings = own_stores
    folder = tmp_path_factory.mktemp("système home")
    with (
        own_corner(settings) as corner,
        Installation(corner, folder, JOURNEY_OTLP_ENDPOINT=collector.url) as made,
    ):
        # Once from a new interpreter each, where no other service has been imported.
        made.forks = False
        made.start(*service_names())
        made.forks = True
        yield made
        stores.up(home, print)


@pytest.fixture
def system(installed, own_stores):
    """Whatever the test before has stopped is running again."""
    stores.up(own_stores[0], print)
    installed.start(*service_names())
    return installed


@pytest.fixture
def school(system):
    return School(system)
