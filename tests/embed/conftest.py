from uuid import uuid4

import pytest

from tests.embed import alone
from tests.harness.installation import own_corner, query
from tests.harness.waiting import run
from tests.standins.voyage import VoyageStandIn


@pytest.fixture(scope="session")
def embed_settings(stores):
    with own_corner(stores) as corner:
        yield run(alone.migrated(corner))


@pytest.fixture
def stand_in():
    with VoyageStandIn() as stand_in:
        yield stand_in


@pytest.fixture
async def start(embed_settings, stand_in):
    """Starts embed with Voyage's stand-in, each time for the same new school."""
    institution = uuid4()
    keyed = {"JOURNEY_VOYAGE_API_KEY": stand_in.key, "JOURNEY_VOYAGE_BASE_URL": stand_in.url}
    yield lambda **changes: alone.started(embed_settings | keyed | changes, institution)
    # The next test's start must find no work of this one's.
    forget = "WITH dropped AS (DELETE FROM embed.jobs) DELETE FROM embed.job_turns"
    await query(embed_settings["JOURNEY_POSTGRES_ADMIN_URL"], forget)


@pytest.fixture
async def embed(start):
    async with start() as started:
        yield started
