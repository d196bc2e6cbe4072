"""Who may call a route. Every route names one of these."""

from dataclasses import dataclass

from journey_contracts.roles import Role
from journey_runtime.http.tokens import Caller


@dataclass(frozen=True)
class Rule:
    name: str
    roles: frozenset[Role] = frozenset()
    services: frozenset[str] = frozenset()

    @property
    def needs_token(self) -> bool:
        return bool(self.roles or self.services)

    def allows(self, caller: Caller) -> bool:
        if caller.role is Role.SERVICE:
            return caller.sub.removeprefix("service:") in self.services
        return caller.role in self.roles


ANYONE = Rule("anyone")
# The route itself checks the key, as only accounts can.
API_KEY = Rule("an integration's API key")
SUPER_ADMIN = Rule("super admin", frozenset({Role.SUPER_ADMIN}))
ADMIN = Rule("admin", frozenset({Role.ADMIN}))
STAFF = Rule("admin, or faculty in their own courses", frozenset({Role.ADMIN, Role.FACULTY}))
MEMBER = Rule(
    "any member of the institution",
    frozenset({Role.ADMIN, Role.FACULTY, Role.ADVISOR, Role.STUDENT}),
)


def services(*names: str) -> Rule:
    """Such routes stay out of the OpenAPI document, and so the gateway doesn't serve them."""
    return Rule(f"the services {', '.join(names)}", services=frozenset(names))
