"""The runtime's rules for who may call a route, with the caller's role checked in the database.

A revocation takes a moment to arrive, and in that moment a former admin could restore their role.
"""

from dataclasses import replace
from uuid import UUID

from fastapi import Request

from journey_accounts.people import store as people
from journey_runtime.auth.tokens import unauthorized
from journey_runtime.http import RequestContext, rules

OPERATOR = "operator"


async def _still_holds_role(request: Request) -> None:
    ctx = RequestContext(request)
    if ctx.caller.sub == OPERATOR:
        return
    async with ctx.work() as work:
        if await people.active_role(work, UUID(ctx.caller.sub)) != ctx.caller.role:
            raise unauthorized("Your rights have changed. Sign in again.")


ADMIN = replace(rules.ADMIN, confirm=_still_holds_role)
SUPER_ADMIN = replace(rules.SUPER_ADMIN, confirm=_still_holds_role)
MEMBER = replace(rules.MEMBER, confirm=_still_holds_role)
ANY_ADMIN = replace(rules.ANY_ADMIN, confirm=_still_holds_role)
ANY_PERSON = replace(rules.ANY_PERSON, confirm=_still_holds_role)
