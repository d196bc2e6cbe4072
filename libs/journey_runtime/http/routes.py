"""Routes that can't be declared without a rule, which is checked before the body is read."""

from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any, ClassVar, TypeVar

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from fastapi.routing import APIRoute
from opentelemetry import trace

from journey_contracts.base import Model
from journey_contracts.calls.endpoint import Endpoint, Reply
from journey_contracts.roles import Role
from journey_runtime.auth.tokens import unauthorized
from journey_runtime.failures import Unavailable
from journey_runtime.failures.problems import PROBLEM_JSON, forbidden
from journey_runtime.http.context import bearer_token
from journey_runtime.http.exam_lock import require_no_exam
from journey_runtime.http.rules import ANYONE, Rule
from journey_runtime.http.streams import RevocableStream, StoppableEvents

Body = TypeVar("Body", bound=Model)
Handler = TypeVar("Handler", bound=Callable[..., Any])

MAX_JSON_BYTES = 1024 * 1024
# In the OpenAPI document, of a route that takes more than that.
LARGEST_BODY = "x-largest-body"
# The headers of an image that a user sent. An SVG file may hold scripts.
SANDBOXED_IMAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, max-age=3600",
}

_PROBLEM = {
    "description": "What went wrong, and what to do about it.",
    "content": {PROBLEM_JSON: {"schema": {"$ref": "#/components/schemas/ProblemDetails"}}},
}


def file_reply(*media_types: str) -> dict[str, Any]:
    """For the OpenAPI document of a route whose reply is not JSON."""
    content = {media_type: {"schema": {"type": "string"}} for media_type in media_types}
    return {"responses": {"200": {"content": content}}}


class _GuardedRoute(APIRoute):
    """FastAPI reads and validates a body before it runs dependencies, which is too late for 401."""

    rule: ClassVar[Rule]
    largest_body: ClassVar[int | None]
    during_exam: ClassVar[bool]

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            if request.url.query:
                # A query holds what users typed.
                trace.get_current_span().set_attribute("url.query", "REDACTED")
            if not request.app.state.runtime.opened:
                raise Unavailable("the service is still starting")
            await _admit(request, self.rule, self.during_exam)
            if self.largest_body is not None:
                request = capped(request, self.largest_body)
            response = await handler(request)
            if response.headers.get("content-type", "").startswith("text/event-stream"):
                stopping = request.app.state.runtime.stopping
                return StoppableEvents(_revocable(request, response), stopping)
            return _revocable(request, response)

        return guarded


async def _admit(request: Request, rule: Rule, during_exam: bool) -> None:
    if rule is ANYONE:
        return
    token = bearer_token(request)
    if token is None:
        raise unauthorized(
            "Send your integration's API key as `Authorization: Bearer KEY`."
            if rule.check_key
            else "Sign in at POST /v1/tokens, and send the token as `Authorization: Bearer TOKEN`."
        )
    if rule.check_key:
        await rule.check_key(request, token)
        return
    if rule.identify:
        caller = await rule.identify(request, token)
    else:
        caller = await request.app.state.runtime.tokens.caller(token)
    request.state.caller = caller
    if not rule.allows(caller):
        raise forbidden(f"This is for {rule.name}, and you are {caller.role}.")
    if rule.confirm:
        await rule.confirm(request)
    if caller.role is Role.STUDENT and not during_exam:
        await require_no_exam(request.app.state.runtime, token)


def _revocable(request: Request, response: Response) -> Response:
    caller = getattr(request.state, "caller", None)
    if caller is None or caller.stamp is None or not isinstance(response, StreamingResponse):
        return response
    return RevocableStream(response, request.app.state.runtime.tokens.revocations, caller.stamp)


def capped(request: Request, limit: int) -> Request:
    # While it reads a body, FastAPI turns any other exception into a 400.
    too_large = HTTPException(413, f"The request is over {limit // 2**20} MiB. Send less.")
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and int(declared) > limit:
        raise too_large
    received = 0

    async def receive() -> Any:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise too_large
        return message

    return Request(request.scope, receive)


class Routes:
    def __init__(self, tag: str) -> None:
        self.router = APIRouter(tags=[tag])
        self.get = partial(self.route, "GET")
        self.post = partial(self.route, "POST")
        self.put = partial(self.route, "PUT")
        self.patch = partial(self.route, "PATCH")
        self.delete = partial(self.route, "DELETE")

    def serve(
        self, endpoint: Endpoint[Body, Reply], rule: Rule | None = None
    ) -> Callable[[Callable[[Body, Any], Awaitable[Reply]]], object]:
        """Answers a call from another service. Give a rule if it is made in a person's name."""
        rule = rule or Rule(
            f"the services {', '.join(endpoint.callers)}", services=frozenset(endpoint.callers)
        )
        limit = endpoint.largest_body
        return self.route("POST", endpoint.path, rule, largest_body=limit, public=False)

    def route(
        self,
        methods: str,
        path: str,
        rule: Rule,
        *,
        status: int = 200,
        largest_body: int | None = MAX_JSON_BYTES,
        public: bool = True,
        openapi: dict[str, Any] | None = None,
        json: bool = True,
        during_exam: bool = False,
    ) -> Callable[[Handler], Handler]:
        """Only public routes are in the OpenAPI document, and only those pass the gateway.

        A student who is sitting an exam gets 409, unless `during_exam` says that nothing here
        could give an answer away.
        """
        extra: dict[str, Any] = {"x-rule": rule.name, **(openapi or {})}
        if largest_body not in (None, MAX_JSON_BYTES):
            extra[LARGEST_BODY] = largest_body
        if rule is not ANYONE:
            extra["security"] = [{"apiKey" if rule.check_key else "token": []}]
        guards = {"rule": rule, "largest_body": largest_body, "during_exam": during_exam}
        guard = type("Guarded", (_GuardedRoute,), guards)

        def add(handler: Handler) -> Handler:
            self.router.add_api_route(
                path,
                handler,
                methods=methods.split(),
                status_code=status,
                response_class=JSONResponse if json else Response,
                operation_id=handler.__name__,
                responses={"default": _PROBLEM},
                include_in_schema=public,
                openapi_extra=extra,
                route_class_override=guard,
            )
            return handler

        return add
