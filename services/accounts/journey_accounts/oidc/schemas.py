from uuid import UUID

from pydantic import Field, SecretStr, computed_field

from journey_contracts.base import Model, Name, Note
from journey_runtime.http import etag_of


class NewIdentityProvider(Model):
    issuer: Name
    client_id: Name
    client_secret: SecretStr = Field(min_length=1, max_length=1024)
    redirect_uris: tuple[Name, ...] = Field(min_length=1, max_length=10)
    """Where the provider may send people back to, as registered with it."""
    trust_its_mail: bool = False
    """For a provider that owns its addresses and sends no `email_verified`."""


class IdentityProvider(Model):
    issuer: str
    client_id: str
    redirect_uris: tuple[str, ...]
    trust_its_mail: bool

    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.issuer, self.client_id, self.redirect_uris, self.trust_its_mail)


class NewVisit(Model):
    institution: UUID
    redirect_uri: Name


class BegunVisit(Model):
    authorization_url: str
    """Send the browser here. It comes back to the redirect URI with `code` and `state`."""
    verifier: str
    """Keep it where only that browser's own sign-in can reach it."""


class EndedVisit(Model):
    code: Note
    state: Name
    verifier: Name
