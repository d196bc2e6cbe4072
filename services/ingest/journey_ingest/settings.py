from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from journey_llm.settings import LlmSettings
from journey_runtime.settings import CommaSeparated, Settings


def _check_place(place: str) -> str:
    if "://" in place and not (place.startswith("s3://") and urlsplit(place).netloc):
        raise ValueError("must be a folder or s3://BUCKET/PREFIX")
    return place


def _check_prefix(prefix: str) -> str:
    parts = urlsplit(prefix)
    on_a_host = parts.scheme in ("s3", "https", "http") and parts.netloc
    if not (on_a_host or prefix.startswith("file:///")):
        raise ValueError("each prefix must begin with file:///, s3://, https:// or http://")
    return prefix


class IngestSettings(Settings, LlmSettings):
    originals: Annotated[str, AfterValidator(_check_place)]
    """Where original files are kept: a folder, or s3://BUCKET/PREFIX with the AWS_* variables."""
    allowed_uris: Annotated[
        tuple[Annotated[str, AfterValidator(_check_prefix)], ...], CommaSeparated
    ] = ()
    """URI prefixes that uploads may be fetched from. {institution} means the sender's school."""
    parse_seconds: float = Field(default=600, gt=0)
    """How long one file may take to parse or to render."""
    parse_megabytes: int = Field(default=2048, ge=256)
    """How much memory it may take to parse or to render one file."""
    picture_model: str = "claude-sonnet-5-6"
    """The Claude model that reads diagrams, and slides and pages that are all picture."""
    most_pictures: int = Field(default=100, ge=1)
    """The most pictures that Claude reads in a document. The rest get a warning."""
    libreoffice: str = "soffice"
    """LibreOffice's program, as a name or a path. It draws the slides of PowerPoint files."""
    slide_cache: Path = Path("~/.cache/journey-slides")
    """The folder for pictures of slides and pages. `journey up` uses `slides` in the home."""
    slide_cache_megabytes: int = Field(default=2048, ge=1)
    """Above this size, the pictures that were viewed longest ago are deleted."""
    job_slots: int = Field(default=2, ge=1, le=100)
    """Jobs that a replica runs at once. If all are busy, a school with none may start one more."""
