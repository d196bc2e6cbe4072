"""One browser's sign-in. Its tokens are in cookies that no script can read."""

import asyncio
import hmac
import secrets
import time
from contextlib import suppress
from typing import Any

from fastapi import Request, Response
from joserfc.errors import JoseError

from journey_contracts.roles import Role
from journey_runtime import Problem, Runtime, Unavailable
from journey_runtime.auth.tokens import Caller, unchecked_claims
from journey_runtime.http.context import client_address
from journey_web.settings import WebSettings

_ACCESS = "access"
_REFRESH = "refresh"
_CSRF = "csrf"
# A token is renewed this early, so that none runs out on its way to a service.
_MARGIN_SECONDS = 10
# An answer's request gives up after ten seconds, so an accounts that hangs is not waited for, and
# is then left alone for a while.
_STUDENTS_PATIENCE_SECONDS = 4
_LEFT_ALONE_SECONDS = 10


class SignedOut(Exception):
    pass


class BrowserSession:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._runtime: Runtime[WebSettings] = request.app.state.runtime
        self.public_url = self._runtime.deps.public_url or ""
        forwarded = request.headers.get("x-forwarded-proto", "")
        self._is_secure = self.public_url.startswith("https:") or forwarded.startswith("https")
        # With this prefix, a neighbouring subdomain can't plant a cookie of its own.
        self._prefix = "__Host-journey-" if self._is_secure else "journey-"
        self._changes: dict[str, tuple[str, int | None]] = {}
        # accounts is down, and the student's token could not be checked or renewed.
        self.is_unchecked = False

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

    async def call_accounts(self, method: str, path: str, body: object, token: str = "") -> Any:
        """Not through the gateway, where all visitors would share our address and its limits."""
        headers = {"x-forwarded-for": client_address(self._request)}
        send = self._runtime.client.send
        reply = await send("accounts", method, path, token, json=body, headers=headers)
        return reply.json() if reply.content else None

    def begin(self, tokens: dict[str, Any]) -> None:
        self.set_cookie(_ACCESS, tokens["access_token"])
        if "refresh_token" in tokens:
            self.set_cookie(_REFRESH, tokens["refresh_token"])

    async def caller(self) -> Caller:
        """While accounts is down, a student is taken for who their token says.

        That shows no one's data: the API checks the token, and takes it only for an open sitting.
        """
        student = self._claimed_student()
        if student is None:
            return await self._checked_caller()
        state = self._request.app.state
        if getattr(state, "accounts_hangs_until", 0) < time.monotonic():
            try:
                async with asyncio.timeout(_STUDENTS_PATIENCE_SECONDS):
                    return await self._checked_caller()
            except TimeoutError:
                state.accounts_hangs_until = time.monotonic() + _LEFT_ALONE_SECONDS
            except Unavailable:
                pass
        self.is_unchecked = True
        return student

    def unrenewed(self, path: str) -> Unavailable:
        """For a 401 to an unchecked token, which is kept, as it is all that an open sitting has."""
        if path.startswith("/v1/sittings/"):
            # exams refuses a lapsed token once accounts answers again.
            self._request.app.state.accounts_hangs_until = 0
        return Unavailable("the accounts service does not answer")

    def _claimed_student(self) -> Caller | None:
        with suppress(JoseError, ValueError, TypeError):
            claimed = Caller.model_validate(unchecked_claims(self.token))
            if claimed.role is Role.STUDENT:
                return claimed
        return None

    async def _checked_caller(self) -> Caller:
        if self.token:
            with suppress(Problem):
                caller = await self._claims()
                if unchecked_claims(self.token)["exp"] > time.time() + _MARGIN_SECONDS:
                    return caller
        return await self.renew()

    async def renew(self) -> Caller:
        if not (refresh := self.cookie(_REFRESH)):
            raise SignedOut
        try:
            body = {"refresh_token": refresh}
            self.begin(await self.call_accounts("POST", "/v1/tokens/refresh", body))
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
            await self.call_accounts("POST", "/v1/tokens/revocation", {"refresh_token": refresh})

    def _forget(self) -> None:
        self.drop_token()
        self.set_cookie(_REFRESH, "")

    async def _claims(self) -> Caller:
        return await self._runtime.tokens.caller(self.token)
