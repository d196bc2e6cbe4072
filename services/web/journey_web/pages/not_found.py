from contextlib import suppress

from fastapi import Response

from journey_runtime import Problem
from journey_runtime.http import ANY_PERSON, ANYONE
from journey_web.page_request import PageContext
from journey_web.routes.pages import Pages
from journey_web.session import SignedOut

pages = Pages()


@pages.get("/{path:path}", ANYONE)
async def show_no_page(path: str, ctx: PageContext) -> Response:
    with suppress(SignedOut):
        await ctx.admit(ANY_PERSON)
    raise Problem(404, "not-found", "There is no page at this address.")
