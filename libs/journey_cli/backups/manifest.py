"""A backup is a ZIP file. Its manifest says what the other entries are."""

import re
from datetime import datetime
from typing import Annotated
from zipfile import ZipFile

from pydantic import StringConstraints, ValidationError

from journey_cli.errors import BadInput
from journey_contracts.base import Model

FORMAT = 1
MANIFEST = "manifest.json"
EVENTS = "events.jsonl"

# No part begins with a dot, so none leads out of a folder.
FILE_NAME = re.compile(r"^[\w-][\w.-]*(/[\w-][\w.-]*)*$")
FileName = Annotated[str, StringConstraints(pattern=FILE_NAME.pattern)]


class TableBackup(Model):
    columns: tuple[str, ...]
    rows: int


class ServiceBackup(Model):
    migrations: tuple[str, ...]
    tables: dict[str, TableBackup]
    sequences: dict[str, int]
    files: tuple[FileName, ...] = ()


class Manifest(Model):
    format: int = FORMAT
    release: str
    taken_at: datetime
    services: dict[str, ServiceBackup]
    outside_topics: tuple[str, ...]
    events: int
    """Those that were on their way, and dead letters."""
    withdrawals: str | None = None
    """The name of the folder in which the installation goes on recording them."""

    @property
    def summary(self) -> dict[str, int]:
        shares = self.services.values()
        rows = sum(table.rows for share in shares for table in share.tables.values())
        files = sum(len(share.files) for share in shares)
        return {"rows": rows, "files": files, "events": self.events}


def table_entry(service: str, table: str) -> str:
    """In the text format of Postgres's COPY, which every version reads."""
    return f"tables/{service}/{table}.tsv"


def file_entry(service: str, name: str) -> str:
    return f"files/{service}/{name}"


def read_manifest(archive: ZipFile) -> Manifest:
    try:
        manifest = Manifest.model_validate_json(archive.read(MANIFEST))
    except (KeyError, ValidationError):
        # A backup that is cut off opens as the last Office file in it.
        message = "The file is not a whole backup: it has no manifest that this release reads."
        raise BadInput(message) from None
    if manifest.format > FORMAT:
        raise too_new(manifest)
    return manifest


def too_new(manifest: Manifest) -> BadInput:
    message = f"The backup is of a newer release ({manifest.release}). Restore it with that one."
    return BadInput(message)
