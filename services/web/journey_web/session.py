"""One browser's sign-in. Its tokens are in cookies that no script can read."""

import hmac
import json
import secrets
import time
from contextlib import suppress
from typing import Any

from fastapi import Request, Response
from joserfc import jws

from journey_runtime.http.calls import client_address
from journey_runtime.http.problems import Problem
from journey_runtime.http.tokens import Caller
from journey_runtime.runtime import Runtime
from journey_web.settings import WebSettings

_ACCESS, _REFRESH, _CSRF = "access", "refresh", "csrf"
# A token is renewed this early, so that none runs out on its way to a service.
_MARGIN_SECONDS = 10


class SignedOut(Exception):
    pass


class Session:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._runtime: Runtime = request.app.state.runtime
        self.public_url = self._runtime.settings_as(WebSettings).public_url or ""
        forwarded = request.headers.get("x-forwarded-proto", "")
        self._is_secure = self.public_url.startswith("https:") or forwarded.startswith("https")
        # With this prefix, a neighbouring subdomain can't plant a cookie of its own.
        self._prefix = "__Host-journey-" if self._is_secure else "journey-"
        self._changes: dict[str, tuple[str, int | None]] = {}

    def cookie(self, name: str) -> str:
        if name in self._changes:
            return self._changes[name][0]
        return self._request.cookies.get(self._prefix + name, "")

    def set_cookie(self, name: str, value: str, seconds: int | None = None) -> None:
        """With no lifetime it ends with the browser, as it should on a shared computer."""
        self._changes[name] = value, seconds if value else 0

    def write_to(self, response: Response) -> Response:
        for name, (value, seconds) in self._changes.items():
            response.set_cookie(
                self._prefix + name,
                value,
                seconds,
                secure=self._is_secure,
                httponly=True,
                samesite="lax",
            )
        return response

    @property
    def token(self) -> str:
        return self.cookie(_ACCESS)

    @property
    def csrf_token(self) -> str:
        if not self.cookie(_CSRF):
            self.set_cookie(_CSRF, secrets.token_urlsafe(32))
        return self.cookie(_CSRF)

    def require_own_page(self, given: object) -> None:
        """Raises unless the request came from one of our pages in this browser."""
        site = self._request.headers.get("sec-fetch-site", "same-origin")
        matches = hmac.compare_digest(str(given).encode(), self.csrf_token.encode())
        if site != "same-origin" or not matches:
            raise Problem(403, "stale-form", "This form had gone stale. Please send it again.")

    async def ask_accounts(self, method: str, path: str, body: object, token: str = "") -> Any:
        """Not through the gateway, where all visitors would share our address and its limits."""
        headers = {"x-forwarded-for": client_address(self._request)}
        send = self._runtime.peers.send
        reply = await send("accounts", method, path, token, json=body, headers=headers)
        return reply.json() if reply.content else None

    def begin(self, tokens: dict[str, Any]) -> None:
        self.set_cookie(_ACCESS, tokens["access_token"])
        if "refresh_token" in tokens:
            self.set_cookie(_REFRESH, tokens["refresh_token"])

    async def caller(self) -> Caller:
        if self.token:
            with suppress(Problem):
                caller = await self._claims()
                expiry = json.loads(jws.extract_compact(self.token.encode()).payload)["exp"]
                if expiry > time.time() + _MARGIN_SECONDS:
                    return caller
        return await self.renew()

    async def renew(self) -> Caller:
        if not (refresh := self.cookie(_REFRESH)):
            raise SignedOut
        try:
            body = {"refresh_token": refresh}
            self.begin(await self.ask_accounts("POST", "/v1/tokens/refresh", body))
        except Problem:
            self._forget()
            raise SignedOut from None
        return await self._claims()

    def drop_token(self) -> None:
        self.set_cookie(_ACCESS, "")

    async def end(self) -> None:
        refresh = self.cookie(_REFRESH)
        self._forget()
        if refresh:
            await self.ask_accounts("POST", "/v1/tokens/revocation", {"refresh_token": refresh})

    def _forget(self) -> None:
        self.drop_token()
        self.set_cookie(_REFRESH, "")

    async def _claims(self) -> Caller:
        caller: Caller = await self._request.app.state.tokens.caller(self.token)
        return caller
