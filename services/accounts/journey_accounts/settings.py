from pydantic import Field, Json

from journey_runtime.settings import LongSecret, Settings


class AccountsSettings(Settings):
    signing_seed: LongSecret
    """A random secret that the tokens' signing key is derived from."""
    secret_digests: Json[dict[str, str]]
    """The SHA-256 of each service's secret, and of the operator's, as a JSON object by name."""
    token_seconds: int = Field(default=300, ge=1, le=3600)
    """How long a token lasts, and so how long a withdrawn right can linger."""
    refresh_days: float = Field(default=14, gt=0)
    """How long a sign-in lasts."""
