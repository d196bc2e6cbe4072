"""Names the targets of audit entries that have none, as those that release 0.1.0 stored."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from textwrap import shorten
from uuid import UUID

from journey_contracts.institutions import AuditNamesFound, AuditNamesRequested
from journey_runtime import Work


def audit_names_handler(
    look_up: Callable[[Work, Sequence[UUID]], Awaitable[Mapping[UUID, str]]],
) -> Callable[[AuditNamesRequested, Work], Awaitable[None]]:
    """`look_up` names those of the ids that are this service's own."""

    async def on_audit_names_requested(request: AuditNamesRequested, work: Work) -> None:
        if names := await look_up(work, request.targets):
            short = {target: shorten(name, 80, placeholder="…") for target, name in names.items()}
            work.publish(AuditNamesFound(names=short))

    return on_audit_names_requested
