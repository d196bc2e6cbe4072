from pathlib import Path

from pydantic import Field, SecretStr

from journey_contracts.base import Confidence
from journey_runtime.settings import HttpUrl, Settings, SettingsGroup
from journey_stack.home import home_path


class UmlsSettings(SettingsGroup):
    umls_api_key: SecretStr | None = None
    """Your API key for UMLS, which adds codes to known terms and finds terms for unknown names."""
    umls_base_url: HttpUrl = "https://uts-ws.nlm.nih.gov/rest"
    """The address of the UMLS API."""
    umls_requests_per_second: float = Field(default=15, gt=0)
    """The limit for each replica. UMLS allows about 20 a second from one network address."""
    umls_timeout_seconds: float = Field(default=20, gt=0)
    """How long one request may take."""


class SourceSettings(UmlsSettings):
    vocabulary_folder: Path | None = None
    """Where loaded vocabularies are kept. By default, `vocabularies` under JOURNEY_HOME."""

    @property
    def folder(self) -> Path:
        return self.vocabulary_folder or home_path() / "vocabularies"


class LodSettings(Settings, SourceSettings):
    grounding_confidence: Confidence = 0.85
    """An unconfirmed concept gets a standard term once it is taught with this confidence."""
