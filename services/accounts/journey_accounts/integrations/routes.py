from datetime import UTC, datetime
from urllib.parse import unquote, urlencode
from uuid import UUID

from fastapi import Request

from journey_accounts import credentials
from journey_accounts.integrations import schemas, store
from journey_accounts.integrations.store import KeyHolder
from journey_accounts.restores import journal
from journey_accounts.restores.withdrawn_right import Withdrawal, Withdrawn
from journey_accounts.rules import ADMIN
from journey_contracts.base import Name
from journey_contracts.catalogue import EVENTS
from journey_contracts.external import CHANNELS, ExternalEvent, external_topic
from journey_runtime import Problem, Work, forbidden
from journey_runtime.auth.tokens import unauthorized
from journey_runtime.http import (
    ConditionalContext,
    ConditionalRequestContext,
    Context,
    IdempotentContext,
    Page,
    Paging,
    RequestContext,
    Routes,
    Rule,
)
from journey_runtime.kafka.delivery import read_event
from journey_runtime.kafka.envelope import (
    STRUCTURED,
    CloudEvent,
    MalformedEvent,
    Outgoing,
    attribute_named,
)
from journey_runtime.observability.telemetry import traceparent_of

routes = Routes("integrations")


async def _check_key(request: Request, key: str) -> None:
    async with request.app.state.runtime.database.connection() as db:
        request.state.key_holder = await store.key_holder(db, credentials.digest(key))
    if request.state.key_holder is None:
        raise unauthorized("The API key is unknown or was revoked. Ask the school's admin for one.")


API_KEY = Rule("an integration's API key", check_key=_check_key)
_OUTSIDE_TYPES = {kind.event_type: kind for kind in EVENTS if issubclass(kind, ExternalEvent)}
_EVENT_BODY = {
    "requestBody": {
        "required": True,
        "content": {
            STRUCTURED: {"schema": {"type": "object", "description": "A whole CloudEvent."}},
            "application/json": {
                "schema": {"type": "object", "description": "Its data, beside ce-* headers."}
            },
        },
    }
}


def _with_topics(
    ctx: RequestContext, integration: schemas.Registered, key: str | None = None
) -> schemas.Integration:
    prefix = ctx.runtime.kafka.prefix
    topics = {
        name: prefix + external_topic(ctx.institution, integration.id, name) for name in CHANNELS
    }
    return schemas.Integration(**dict(integration), topics=topics, key=key)


@routes.post("/v1/integrations", ADMIN, status=201)
async def create_integration(
    body: schemas.NewIntegration, ctx: IdempotentContext
) -> schemas.Integration:
    # A repeated request gets the same id, and so makes no second set of topics.
    new_id = ctx.new_id()
    key = credentials.new_secret("jik")
    shown_key = None

    async def create(work: Work) -> schemas.Registered:
        nonlocal shown_key
        shown_key = key
        await store.add(work, new_id, body.name)
        await store.replace_key(work, new_id, credentials.digest(key), body.scopes)
        work.audit("integration.added", new_id, body.name, detail=", ".join(body.scopes))
        return await store.require_integration(work, new_id)

    # Before the commit, so that no integration is ever without its topics.
    topics = [external_topic(ctx.caller.institution, new_id, name) for name in CHANNELS]
    await ctx.runtime.kafka.ensure_topics(topics)
    integration = await ctx.idempotent(body, create)
    return _with_topics(ctx, integration, shown_key)


@routes.get("/v1/integrations", ADMIN)
async def list_integrations(ctx: Context, window: Paging) -> Page[schemas.Integration]:
    async with ctx.work() as work:
        integrations = await store.integrations(work, window)
    return window.page([_with_topics(ctx, integration) for integration in integrations])


@routes.put("/v1/integrations/{integration}/key", ADMIN)
async def replace_key(
    integration: UUID, ctx: ConditionalContext, body: schemas.NewKey | None = None
) -> schemas.Integration:
    """The old key stops working at once. With no body, the new one has the scopes that it had."""
    key = credentials.new_secret("jik")
    return _with_topics(ctx, await _set_key(ctx, integration, key, body), key)


@routes.delete("/v1/integrations/{integration}/key", ADMIN, status=204)
async def revoke_key(integration: UUID, ctx: ConditionalContext) -> None:
    """Its access to its Kafka topics is for the operator's ACLs to end."""
    await _set_key(ctx, integration, None)


async def _set_key(
    ctx: ConditionalRequestContext,
    integration: UUID,
    key: str | None,
    wanted: schemas.NewKey | None = None,
) -> schemas.Registered:
    async with ctx.work() as work:
        await work.lock(integration)
        before = await store.require_integration(work, integration)
        ctx.require_unchanged(before.etag)
        if key and wanted is None and not before.scopes:
            raise Problem(409, "scopes-needed", "Its key was revoked. Say what the new one may do.")
        scopes = wanted.scopes if wanted else before.scopes
        await store.replace_key(work, integration, key and credentials.digest(key), scopes)
        await journal.record(work, [Withdrawal(what=Withdrawn.API_KEY, target=integration)])
        action, detail = ("key.replaced", ", ".join(scopes)) if key else ("key.revoked", None)
        work.audit(action, integration, before.name, detail=detail)
        return await store.require_integration(work, integration)


def _require_scope(holder: KeyHolder, scope: str) -> None:
    if scope not in holder.scopes:
        raise forbidden(f"This API key lacks the scope {scope}. Ask the school's admin for one.")


@routes.post("/v1/events", API_KEY, status=202, openapi=_EVENT_BODY)
async def send_event(ctx: Context) -> schemas.EventReceipt:
    """Takes what the integration could send to its topics, in either CloudEvents mode."""
    holder: KeyHolder = ctx.request.state.key_holder
    attributes = {
        attribute: unquote(value)
        for name, value in ctx.request.headers.items()
        if (attribute := attribute_named(name, "ce-"))
    }
    try:
        message = CloudEvent.read(attributes, await ctx.request.body())
        event = read_event(message, _OUTSIDE_TYPES)
    except MalformedEvent as fault:
        raise Problem(422, "malformed-event", f"The event was not taken: {fault}.") from None
    assert isinstance(event, ExternalEvent)
    _require_scope(holder, event.channel)
    async with ctx.runtime.work(holder.institution, f"integration:{holder.integration}") as work:
        work.forward(
            Outgoing(
                topic=external_topic(holder.institution, holder.integration, event.channel),
                key=event.key,
                id=message.attributes["id"],
                source=message.attributes["source"],
                type=event.event_type,
                time=datetime.now(UTC).isoformat(),
                institution=str(holder.institution),
                actor=work.actor,
                traceparent=traceparent_of(),
                data=message.data,
            )
        )
    query = urlencode({"event_id": message.attributes["id"]})
    return schemas.EventReceipt(result_url=f"/v1/events/results?{query}")


@routes.get("/v1/events/results", API_KEY)
async def list_event_results(
    ctx: Context, window: Paging, event_id: Name | None = None
) -> Page[schemas.EventResult]:
    """Newest first. An event that is still being handled has no result yet."""
    holder: KeyHolder = ctx.request.state.key_holder
    _require_scope(holder, schemas.Scope.RESULTS)
    async with ctx.runtime.work(holder.institution) as work:
        return window.page(await store.results(work, holder.integration, event_id, window))
