from journey_accounts.audit import store
from journey_accounts.audit.store import NAMED_BY_OWNER
from journey_contracts.common_events import ActionAudited
from journey_contracts.institutions import AuditNamesFound
from journey_runtime import Work


async def on_actions_audited(actions: list[ActionAudited], work: Work) -> None:
    await store.add_entries(work, actions)
    if targets := [action.target for action in actions if action.action.startswith(NAMED_BY_OWNER)]:
        await store.request_missing_names(work, targets)


async def on_audit_names_found(reply: AuditNamesFound, work: Work) -> None:
    await store.save_names(work, reply.names)
