"""Calls from one service to another."""

import asyncio
import logging
import ssl
from collections.abc import Callable
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any, cast
from uuid import UUID

import httpx2
from pydantic import TypeAdapter

from journey_contracts.calls.endpoint import Endpoint, Reply, Request
from journey_runtime.auth.certificates import (
    CERTIFICATES_PATH,
    RENEWAL_SECONDS,
    Certificate,
    ServiceKey,
)
from journey_runtime.failures import Unavailable
from journey_runtime.failures.problems import NOT_NOW, PROBLEM_JSON, Problem
from journey_runtime.observability.telemetry import traceparent_of
from journey_runtime.settings import Settings, variable

log = logging.getLogger(__name__)

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)
_trusted = cache(ssl.create_default_context)
_SECONDS = 60
_RETRY_SECONDS = 0.5


def _timeout(seconds: float) -> httpx2.Timeout:
    return httpx2.Timeout(seconds, connect=3)


class ServiceClient:
    """A service that is down raises Unavailable, and one that says no raises its Problem."""

    def __init__(self, service: str, settings: Settings) -> None:
        self._service = service
        self._settings = settings
        self._key = ServiceKey()
        self.http = httpx2.AsyncClient(
            timeout=_timeout(_SECONDS),
            limits=httpx2.Limits(max_connections=None, max_keepalive_connections=50),
            verify=_trusted(),
            # Or a cookie that is on its way to one person would be sent with the next call.
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=())),
            # A proxy for the outside world must not get calls that stay within the installation.
            trust_env=False,
        )

    async def close(self) -> None:
        await self.http.aclose()

    async def call(
        self, institution: UUID, endpoint: Endpoint[Request, Reply], request: Request
    ) -> Reply:
        """In this service's own name, with a token for the one institution."""
        try:
            return await self.call_with_token(await self._token(institution), endpoint, request)
        except Problem as problem:
            if problem.status != 401:
                raise
            self._key.drop_certificate()
            raise Unavailable(f"{endpoint.owner} does not take our token") from problem

    async def call_with_token(
        self,
        token: str | None,
        endpoint: Endpoint[Request, Reply],
        request: Request,
        idempotency_key: str | None = None,
    ) -> Reply:
        assert self._service in endpoint.callers, "add the service to the endpoint's callers"
        reply = await self.send(
            endpoint.owner,
            "POST",
            endpoint.path,
            token,
            idempotency_key,
            content=request.model_dump_json(),
            headers={"content-type": "application/json"},
            timeout=_timeout(endpoint.timeout_seconds),
        )
        return cast(Reply, _adapter(endpoint.reply).validate_json(reply.content))

    async def send(
        self,
        service: str,
        method: str,
        path: str,
        token: str | None = None,
        idempotency_key: str | None = None,
        **options: Any,
    ) -> httpx2.Response:
        url = self._settings.service_urls.get(service)
        if url is None:
            raise Unavailable(f"{variable('service_urls')} has no URL for {service}")
        headers = {"traceparent": traceparent_of(), "authorization": token and f"Bearer {token}"}
        headers |= {"idempotency-key": idempotency_key, **options.pop("headers", {})}
        sent = {name: value for name, value in headers.items() if value}
        try:
            reply = await self.http.request(method, url + path, headers=sent, **options)
        except httpx2.TransportError as error:
            raise Unavailable(f"the {service} service does not answer") from error
        if reply.is_success:
            return reply
        if reply.status_code <= 500 and reply.headers.get("content-type") == PROBLEM_JSON:
            if reply.status_code == 500:
                # Its own fault and no outage, so waiting without end would only hide it.
                raise RuntimeError(f"the {service} service failed on {path}")
            details = reply.json()
            raise Problem(reply.status_code, details["type"].rpartition(":")[2], details["detail"])
        raise Unavailable(_why_not(service, reply))

    async def fetch_certificate(self) -> None:
        """Raises a Problem if accounts refuses this service's secret."""
        assert self._settings.secret is not None, "declare the service's calls"
        request = {
            "service": self._service,
            "secret": self._settings.secret.get_secret_value(),
            "public_key": self._key.public,
        }
        reply = await self.send("accounts", "POST", CERTIFICATES_PATH, json=request)
        self._key.certify(Certificate.model_validate_json(reply.content))

    async def renew_certificate(self) -> None:
        """Runs from the start, as accounts may be down by the time of the first call."""
        while True:
            try:
                await self.fetch_certificate()
            except Unavailable:
                await asyncio.sleep(_RETRY_SECONDS)
                continue
            except Problem:
                log.error("accounts refuses %s", variable("secret", self._service))
            await asyncio.sleep(RENEWAL_SECONDS)

    async def _token(self, institution: UUID) -> str:
        try:
            if not self._key.is_certified:
                await self.fetch_certificate()
        except Problem as problem:
            raise Unavailable(f"accounts refuses {variable('secret', self._service)}") from problem
        return self._key.token(institution)


def _why_not(service: str, reply: httpx2.Response) -> str:
    if reply.headers.get("content-type") == PROBLEM_JSON:
        return str(reply.json()["detail"]).removeprefix(NOT_NOW[0]).removesuffix(NOT_NOW[1])
    return f"the {service} service answers {reply.status_code}"
