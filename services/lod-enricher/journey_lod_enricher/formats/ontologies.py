"""Ontologies as OBO, and as the JSON and tables that open projects derive from them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from journey_files.text.large_files import UnreadableText, read_lines
from journey_lod_enricher.sources.source import SourceTerm
from journey_terminology.building.entries import cited_codes, mesh_entries, records
from journey_terminology.codes import codes_from, system_of
from journey_terminology.kinds import Kind

_KINDS = {
    **dict.fromkeys(["DOID", "MONDO"], Kind.DISEASE),
    "HP": Kind.FINDING,
    "UBERON": Kind.STRUCTURE,
    "CL": Kind.CELL,
    "CHEBI": Kind.SUBSTANCE,
    "biological_process": Kind.PROCESS,
    "cellular_component": Kind.CELL_PART,
}
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)')
_COMMENT = re.compile(r"\s(?:!|\{).*")


def kind_of(code: str, namespace: str = "") -> Kind:
    return _KINDS.get(namespace) or _KINDS.get(system_of(code), Kind.OTHER)


def read_obo(path: Path) -> Iterator[SourceTerm]:
    for tags in _stanzas(path):
        if not (tags["id"] and tags["name"]) or _bare(tags["is_obsolete"]) == ["true"]:
            continue
        (code, *_) = _bare(tags["id"])
        namespace = "".join(tags["namespace"])
        if namespace == "molecular_function":
            continue
        synonyms = [_quoted(synonym) for synonym in tags["synonym"]]
        yield SourceTerm(
            code,
            _COMMENT.sub("", tags["name"][0]),
            kind_of(code, namespace),
            synonyms=[text for text, scope in synonyms if scope == "EXACT"],
            related=[text for text, scope in synonyms if scope != "EXACT"],
            codes=codes_from(_bare(tags["xref"])),
            definition=_quoted("".join(tags["def"][:1]))[0].replace("_", " "),
            parents=_bare(tags["is_a"]),
        )


def _stanzas(path: Path) -> Iterator[dict[str, list[str]]]:
    tags: dict[str, list[str]] | None = None
    for line in map(str.strip, read_lines(path)):
        if line.startswith("["):
            if tags:
                yield tags
            tags = defaultdict(list) if line == "[Term]" else None
        elif tags is not None and ":" in line:
            tag, _, value = line.partition(":")
            tags[tag].append(value.strip())
    if tags:
        yield tags


def _bare(values: list[str]) -> list[str]:
    return [value.split()[0] for value in values if value] or [""]


def _quoted(value: str) -> tuple[str, str]:
    found = _QUOTED.match(value)
    return (re.sub(r"\\(.)", r"\1", found[1].replace("\\n", " ")), found[2]) if found else ("", "")


def read_listed_json(path: Path) -> Iterator[SourceTerm]:
    """It does not say which synonyms are exact."""
    try:
        for entry in records("".join(read_lines(path))):
            namespace = entry.get("namespace", "")
            code = entry["id"] if ":" in entry["id"] else f"{namespace.upper()}:{entry['id']}"
            if namespace != "molecular_function":
                kind = kind_of(code, namespace)
                related = entry.get("synonyms", [])
                yield SourceTerm(
                    code, entry["name"], kind, related=related, codes=cited_codes(entry)
                )
    except (ValueError, KeyError, TypeError):
        raise UnreadableText("It is not a whole JSON list of terms with ids and names.") from None


def read_keyed_json(path: Path) -> Iterator[SourceTerm]:
    try:
        for code, entry in json.loads("".join(read_lines(path))).items():
            if not entry.get("deprecated"):
                ancestors = entry.get("ancestors", {})
                yield SourceTerm(
                    code,
                    entry["label"],
                    kind_of(code),
                    synonyms=entry.get("synonyms", []),
                    definition=entry.get("description") or "",
                    parents=[ancestor for ancestor, steps in ancestors.items() if steps == 1],
                )
    except (ValueError, KeyError, AttributeError):
        raise UnreadableText("It is not a whole JSON object of terms with labels.") from None


def read_mesh_table(path: Path) -> Iterator[SourceTerm]:
    rows = (line for line in read_lines(path) if line.count("\t") >= 3)
    for entry in mesh_entries("".join(rows)):
        yield SourceTerm(entry.id, entry.name, entry.kind, entry.synonyms, parents=entry.parents)
