import pytest

from tests.harness.installation import own_corner, query


@pytest.fixture
def corner(stores):
    with own_corner(stores) as settings:
        yield settings


@pytest.fixture
def sql(corner):
    """The first column of a superuser's query."""

    async def first_column(statement, *arguments):
        rows = await query(corner["JOURNEY_POSTGRES_ADMIN_URL"], statement, *arguments)
        return [next(iter(row.values())) for row in rows]

    return first_column
