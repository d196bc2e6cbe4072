from typing import Annotated

from pydantic import Field, Json, SecretStr, ValidationInfo, field_validator

from journey_accounts.people.person import Email
from journey_runtime.settings import CommaSeparated, HttpUrl, LongSecret, Settings, url_of


class AccountsSettings(Settings):
    signing_seed: LongSecret
    """A random secret that the tokens' signing key is derived from."""
    secret_digests: Json[dict[str, str]]
    """The SHA-256 of each service's secret, and of the operator's, as a JSON object by name."""
    token_seconds: int = Field(default=300, ge=1, le=3600)
    """How long a token lasts, and so how long a withdrawn right can linger."""
    refresh_days: float = Field(default=14, gt=0)
    """How long a sign-in lasts."""
    smtp_url: Annotated[SecretStr, url_of("smtp", "smtps")] | None = None
    """Sends invitations and resets, as smtp://USER:PASSWORD@HOST:587 or smtps://…:465."""
    mail_from: Email | None = Field(default=None, validate_default=True)
    """The address that mail comes from."""
    private_issuers: Annotated[tuple[HttpUrl, ...], CommaSeparated] = ()
    """Origins of OIDC providers that may be plain HTTP or on a private network."""
    tries_per_client: int = Field(default=300, ge=1)
    """Failed sign-ins, and requests for mail, that one network address may make in 15 minutes."""

    @field_validator("mail_from")
    @classmethod
    def _comes_with_the_server(cls, sender: str | None, info: ValidationInfo) -> str | None:
        if sender is None and info.data.get("smtp_url"):
            raise ValueError("must be set, as the mail server is")
        return sender
