"""Who may call a route. Every route names one of these."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from fastapi import Request

from journey_contracts.roles import Role
from journey_runtime.auth.tokens import Caller


@dataclass(frozen=True)
class Rule:
    name: str
    roles: frozenset[Role] = frozenset()
    services: frozenset[str] = frozenset()
    check_key: Callable[[Request, str], Awaitable[None]] | None = None
    """For a route that takes an API key in place of a token."""
    confirm: Callable[[Request], Awaitable[None]] | None = None
    """A further check of a caller whose token allows the route."""
    identify: Callable[[Request, str], Awaitable[Caller]] | None = None
    """In place of the usual check of the token."""

    def allows(self, caller: Caller) -> bool:
        if caller.role is Role.SERVICE:
            return caller.sub.removeprefix("service:") in self.services
        return caller.role in self.roles


ANYONE = Rule("anyone")
SUPER_ADMIN = Rule("super admin", frozenset({Role.SUPER_ADMIN}))
ADMIN = Rule("admin", frozenset({Role.ADMIN}))
ANY_ADMIN = Rule(
    "admin, or super admin for the platform's own", frozenset({Role.ADMIN, Role.SUPER_ADMIN})
)
STAFF = Rule("admin, or faculty in their own courses", frozenset({Role.ADMIN, Role.FACULTY}))
MENTOR = Rule(
    "admin, faculty in their own courses, or a student's advisor",
    frozenset({Role.ADMIN, Role.FACULTY, Role.ADVISOR}),
)
STUDENT = Rule("student", frozenset({Role.STUDENT}))
MEMBER = Rule(
    "any member of the institution",
    frozenset({Role.ADMIN, Role.FACULTY, Role.ADVISOR, Role.STUDENT}),
)
ANY_PERSON = Rule("anyone who is signed in", MEMBER.roles | {Role.SUPER_ADMIN})
