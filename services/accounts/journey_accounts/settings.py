from typing import Annotated

from pydantic import Field, Json

from journey_runtime.mail import MailSettings
from journey_runtime.settings import CommaSeparated, Folder, HttpUrl, LongSecret, Settings


class AccountsSettings(Settings, MailSettings):
    signing_seed: LongSecret
    """A random secret that the tokens' signing key is derived from."""
    secret_digests: Json[dict[str, str]]
    """The SHA-256 of each service's secret, and of the operator's, as a JSON object by name."""
    token_seconds: int = Field(default=300, ge=1, le=3600)
    """How long a token lasts. It ends early if its holder loses a permission."""
    refresh_days: float = Field(default=14, gt=0)
    """How long a sign-in lasts."""
    password_memory_mb: int = Field(default=64, ge=1, le=4096)
    """The memory that Argon2 uses to hash a new password. Go below 19 only in tests."""
    private_issuers: Annotated[tuple[HttpUrl, ...], CommaSeparated] = ()
    """Origins of OIDC providers that may be plain HTTP or on a private network."""
    withdrawals: Folder | None = None
    """The folder that records erasures and removed permissions, so that a restore repeats them."""
    tries_per_client: int = Field(default=300, ge=1)
    """Failed sign-ins, and requests for mail, that one network address may make in 15 minutes."""
