"""Talks to a school's OpenID Connect provider: the code flow, with PKCE and a nonce."""

import asyncio
import hashlib
import socket
from base64 import urlsafe_b64encode
from collections.abc import Collection
from dataclasses import dataclass
from ipaddress import ip_address
from typing import Any, TypeVar
from urllib.parse import quote_plus

import httpx2
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet
from pydantic import ValidationError

from journey_contracts.base import Model, Name
from journey_runtime import Problem
from journey_runtime.auth.tokens import unauthorized

M = TypeVar("M", bound=Model)
_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512"]
_LARGEST_REPLY = 1024**2
_SECONDS = 15


class Discovery(Model):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    token_endpoint_auth_methods_supported: tuple[str, ...] = ("client_secret_basic",)


class OidcIdentity(Model):
    sub: Name
    email: Name | None = None
    email_verified: bool | None = None
    name: str | None = None


class _Tokens(Model):
    id_token: str


class _Keys(Model):
    keys: list[Any]


def _unusable(cause: str) -> Problem:
    return Problem(424, "provider-unusable", f"The school's sign-in provider {cause}.")


@dataclass(frozen=True)
class OidcProvider:
    issuer: str
    client_id: str
    client_secret: str
    private_origins: Collection[str]

    async def discover(self) -> Discovery:
        url = f"{self.issuer.rstrip('/')}/.well-known/openid-configuration"
        discovery = await self._fetch(Discovery, "GET", url)
        if discovery.issuer.rstrip("/") != self.issuer.rstrip("/"):
            raise _unusable("names another issuer than the one that is set")
        await self._check_address(discovery.authorization_endpoint)
        return discovery

    async def authorization_url(self, redirect: str, state: str, nonce: str, verifier: str) -> str:
        challenge = urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=")
        query = {
            "response_type": "code",
            "scope": "openid email profile",
            "client_id": self.client_id,
            "redirect_uri": redirect,
            "state": state,
            "nonce": nonce,
            "code_challenge": challenge.decode(),
            "code_challenge_method": "S256",
        }
        endpoint = (await self.discover()).authorization_endpoint
        return str(httpx2.URL(endpoint).copy_merge_params(query))

    async def identify(self, code: str, redirect: str, nonce: str, verifier: str) -> OidcIdentity:
        discovery = await self.discover()
        form = {
            "grant_type": "authorization_code",
            "code": code,
            "redirect_uri": redirect,
            "code_verifier": verifier,
        }
        auth = None
        if "client_secret_basic" in discovery.token_endpoint_auth_methods_supported:
            auth = quote_plus(self.client_id), quote_plus(self.client_secret)
        else:
            form |= {"client_id": self.client_id, "client_secret": self.client_secret}
        tokens = await self._fetch(_Tokens, "POST", discovery.token_endpoint, data=form, auth=auth)
        keys = await self._fetch(_Keys, "GET", discovery.jwks_uri)
        try:
            key_set = KeySet.import_key_set({"keys": keys.keys})
            claims = jwt.decode(tokens.id_token, key_set, _ALGORITHMS).claims
            jwt.JWTClaimsRegistry(
                iss={"essential": True, "value": discovery.issuer},
                aud={"essential": True, "value": self.client_id},
                azp={"value": self.client_id},
                nonce={"essential": True, "value": nonce},
                exp={"essential": True},
                leeway=60,
            ).validate(claims)
            return OidcIdentity.model_validate(claims)
        except (JoseError, ValueError, TypeError, KeyError):
            raise unauthorized("The provider's ID token is not valid. Sign in again.") from None

    async def _fetch(self, reply: type[M], method: str, url: str, **options: Any) -> M:
        body = b""
        try:
            async with asyncio.timeout(_SECONDS):
                await self._check_address(url)
                async with (
                    httpx2.AsyncClient(trust_env=not self._is_private(url)) as client,
                    client.stream(method, url, **options) as answer,
                ):
                    async for piece in answer.aiter_bytes():
                        if len(body := body + piece) > _LARGEST_REPLY:
                            raise _unusable("sends too long a reply")
        except (httpx2.HTTPError, TimeoutError):
            raise _unusable("does not answer") from None
        if method == "POST" and answer.status_code == 400:
            raise unauthorized("The provider does not take the code. Sign in again.")
        if not answer.is_success:
            raise _unusable(f"answers {answer.status_code}. An admin should check its settings")
        try:
            return reply.model_validate_json(body)
        except ValidationError:
            raise _unusable("does not speak OpenID Connect at that address") from None

    def _is_private(self, url: str) -> bool:
        return any(url.startswith(f"{origin}/") for origin in self.private_origins)

    async def _check_address(self, url: str) -> None:
        """An admin chooses the address, and must not reach into the installation's network."""
        try:
            target = httpx2.URL(url)
            if self._is_private(url):
                return
            if target.scheme == "https" and await _is_public(target.host):
                return
        except (httpx2.InvalidURL, OSError, ValueError):
            raise _unusable("has an address that can't be found") from None
        raise _unusable(
            "must be at a public HTTPS address, or in the operator's JOURNEY_PRIVATE_ISSUERS"
        )


async def _is_public(host: str) -> bool:
    addresses = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return all(ip_address(resolved).is_global for *_, (resolved, *_) in addresses)
