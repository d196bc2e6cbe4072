from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field, SecretStr

from journey_contracts.base import Model, Name
from journey_runtime.auth.certificates import PublicKey


class SignIn(Model):
    email: Name
    password: SecretStr = Field(max_length=1024)


class Refresh(Model):
    refresh_token: SecretStr


class OperatorSignIn(Model):
    secret: SecretStr


class CertificateRequest(Model):
    service: Name
    secret: SecretStr
    public_key: PublicKey


class Token(Model):
    access_token: str
    token_type: Literal["Bearer"] = "Bearer"
    expires_in: int


class Session(Token):
    refresh_token: str


class NewMcpKey(Model):
    name: Name
    """Such as the program that will hold it."""
    days: int = Field(default=90, ge=1, le=365)


class McpKey(Model):
    id: UUID
    name: str
    expires_at: datetime


class IssuedMcpKey(McpKey):
    key: str
    """It is shown this once."""


class McpKeySignIn(Model):
    key: SecretStr
