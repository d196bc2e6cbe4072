"""Which files are generated, and writing them."""

import json
from pathlib import Path

from journey_runtime.registry import load_service, service_names
from tools.generated import asyncapi, calls, dashboard, events, ontology, openapi, settings
from tools.generated.compatibility import Schema


class BreakingChange(Exception):
    """Its message has a line for each break."""


def wanted_files() -> dict[str, str]:
    """The text of each, by its path in the checkout."""
    services = [load_service(name) for name in service_names()]
    schemas = events.current_schemas()
    return {
        **{f"{events.FOLDER}/{name}.json": _json(schema) for name, schema in schemas.items()},
        "contracts/schemas/asyncapi.json": _json(asyncapi.document(services)),
        "contracts/schemas/openapi.json": _json(openapi.document(services)),
        dashboard.PATH: _json(dashboard.document()),
        "docs/reference/calls.md": calls.page(services),
        "docs/reference/ontology.md": ontology.page(),
        "docs/reference/settings.md": settings.page(services),
    }


def regenerate(root: Path, allow_breaking: bool = False) -> list[str]:
    """Returns a line for each file that it changed."""
    stored = events.stored_schemas(root)
    current = events.current_schemas()
    if not allow_breaking and (breaks := events.breaks(stored, current)):
        raise BreakingChange("\n".join(breaks))
    changed = []
    for path, text in wanted_files().items():
        file = root / path
        if not file.exists() or file.read_text(encoding="utf-8") != text:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8")
            changed.append(f"Wrote {path}")
    for name in sorted(stored.keys() - current.keys()):
        (root / events.FOLDER / f"{name}.json").unlink()
        changed.append(f"Removed {events.FOLDER}/{name}.json")
    return changed


def _json(document: Schema) -> str:
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"
