"""Signs tokens. The key is derived from a setting, so every replica has the same one."""

import hashlib
from base64 import urlsafe_b64encode
from typing import Any

from cryptography.fernet import Fernet
from cryptography.hazmat.primitives.asymmetric import ec
from joserfc.jwk import ECKey

from journey_accounts.sign_in.schemas import Token
from journey_runtime.auth.certificates import (
    ALGORITHM,
    CERTIFICATE_AUDIENCE,
    RENEWAL_SECONDS,
    Certificate,
    PublicKey,
    sign_claims,
)
from journey_runtime.auth.tokens import Caller


class TokenSigner:
    def __init__(self, seed: str, lifetime: int) -> None:
        # 31 bytes always lie below the order of the curve.
        number = int.from_bytes(hashlib.sha256(seed.encode()).digest()[:31])
        private = ec.derive_private_key(number, ec.SECP256R1())
        self._key = ECKey.import_key(private, {"use": "sig", "alg": ALGORITHM})
        self._key.ensure_kid()
        self.lifetime = lifetime
        # For the secrets that must be read again, and so can't be hashed.
        self.seal = Fernet(urlsafe_b64encode(hashlib.sha256(f"seal/{seed}".encode()).digest()))

    def sign(self, caller: Caller) -> str:
        return sign_claims(caller.model_dump(mode="json"), self._key, self.lifetime)

    def issue(self, caller: Caller) -> Token:
        return Token(access_token=self.sign(caller), expires_in=self.lifetime)

    def certify(self, service: str, key: PublicKey) -> Certificate:
        """Even one that is due for renewal outlasts every person's token."""
        seconds = self.lifetime + 2 * RENEWAL_SECONDS
        claims = {"sub": f"service:{service}", "cnf": {"jwk": dict(key)}}
        signed = sign_claims(claims, self._key, seconds, CERTIFICATE_AUDIENCE)
        return Certificate(certificate=signed, expires_in=seconds)

    def public_keys(self) -> dict[str, Any]:
        return {"keys": [self._key.as_dict(private=False)]}
