"""How a service proves who it is, for any institution, even while accounts is down.

It trades its secret for a certificate: a JWT from accounts that binds its name to a public key,
whose private half never leaves this process. With that key it signs a short token for each
institution. The token carries the certificate, and the service that is called checks both.
"""

import time
from typing import Any
from uuid import UUID

from joserfc import jwt
from joserfc.jwk import ECKey, KeySet

from journey_contracts.base import Model, Name

ALGORITHM = "ES256"
ISSUER = AUDIENCE = "journey"
# So that no certificate can pass for a token.
CERTIFICATE_AUDIENCE = "journey-certificate"
CERTIFICATES_PATH = "/internal/certificates"
RENEWAL_SECONDS = 60
LEEWAY_SECONDS = 5

_TOKEN_SECONDS = 120


class PublicKey(Model):
    """As a JWK."""

    kty: Name
    crv: Name
    x: Name
    y: Name


class Certificate(Model):
    certificate: str
    expires_in: int


class ServiceKey:
    def __init__(self) -> None:
        self._key = ECKey.generate_key("P-256")
        self.public = self._key.as_dict(private=False)
        self._certificate = ""
        self._certified_until = 0.0
        self._tokens: dict[UUID, tuple[str, float]] = {}

    @property
    def is_certified(self) -> bool:
        return time.monotonic() < self._certified_until

    def certify(self, issued: Certificate) -> None:
        self._certificate = issued.certificate
        self._certified_until = time.monotonic() + issued.expires_in
        self._tokens.clear()

    def drop_certificate(self) -> None:
        self._certified_until = 0.0

    def token(self, institution: UUID) -> str:
        token, reuse_until = self._tokens.get(institution, ("", 0.0))
        if reuse_until < time.monotonic():
            claims = {"institution": str(institution), "certificate": self._certificate}
            token = sign_claims(claims, self._key, _TOKEN_SECONDS)
            self._tokens[institution] = token, time.monotonic() + _TOKEN_SECONDS / 2
        return token


def sign_claims(claims: dict[str, Any], key: ECKey, seconds: int, audience: str = AUDIENCE) -> str:
    now = int(time.time())
    registered = {"iss": ISSUER, "aud": audience, "iat": now, "exp": now + seconds}
    header = {"alg": ALGORITHM} | ({"kid": key.kid} if key.kid else {})
    return jwt.encode(header, registered | claims, key)


def verified_claims(
    token: str, keys: KeySet | ECKey, leeway: int = LEEWAY_SECONDS, audience: str = AUDIENCE
) -> dict[str, Any]:
    """It may have expired `leeway` seconds ago."""
    claims = jwt.decode(token, keys, [ALGORITHM]).claims
    jwt.JWTClaimsRegistry(
        iss={"essential": True, "value": ISSUER},
        aud={"essential": True, "value": audience},
        exp={"essential": True},
        leeway=leeway,
    ).validate(claims)
    return claims
