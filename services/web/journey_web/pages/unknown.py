from contextlib import suppress

from fastapi import Response

from journey_runtime import Problem
from journey_runtime.http import ANY_PERSON, ANYONE
from journey_web.session import SignedOut
from journey_web.visits import Pages, Visit

pages = Pages()


@pages.get("/{path:path}", ANYONE)
async def show_no_page(path: str, visit: Visit) -> Response:
    with suppress(SignedOut):
        await visit.admit(ANY_PERSON)
    raise Problem(404, "not-found", "There is no page at this address.")
