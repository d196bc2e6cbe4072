"""Each event's JSON Schema: as the code has it, and as it was last stored."""

import json
from collections.abc import Mapping
from pathlib import Path

from journey_contracts.catalogue import EVENTS
from tools.generated.compatibility import Schema, breaking_changes

FOLDER = "contracts/schemas/events"
_DIALECT = {"$schema": "https://json-schema.org/draft/2020-12/schema"}


def current_schemas() -> dict[str, Schema]:
    return {event.event_type: _DIALECT | event.model_json_schema() for event in EVENTS}


def stored_schemas(root: Path) -> dict[str, Schema]:
    files = sorted((root / FOLDER).glob("*.json"))
    return {file.stem: json.loads(file.read_bytes()) for file in files}


def breaks(stored: Mapping[str, Schema], current: Mapping[str, Schema]) -> list[str]:
    found = []
    for name, schema in stored.items():
        if name in current:
            found += [f"{name}: {change}" for change in breaking_changes(schema, current[name])]
        else:
            found.append(f"{name}: the event was removed or renamed")
    return found
