"""Reads MeSH and the ontologies from their published tables."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from journey_terminology.codes import codes_from
from journey_terminology.kinds import Kind, mesh_kind

_BETWEEN_RECORDS = re.compile(r"[\s,\[]*")
# HPO's other branches hold modifiers such as "left" and "mild".
_PHENOTYPE = "HP:0000118"
_GO_KINDS = {"biological_process": Kind.PROCESS, "cellular_component": Kind.CELL_PART}
_ONTOLOGY_KINDS = {"MONDO": Kind.DISEASE, "DOID": Kind.DISEASE, "HP": Kind.FINDING}


@dataclass(slots=True)
class Entry:
    """A term as one source has it."""

    id: str
    name: str
    kind: Kind
    synonyms: list[str] = field(default_factory=list)
    trees: list[str] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    roles: list[str] = field(default_factory=list)
    """The classes that a drug belongs to by what it does."""
    same_as: list[str] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)
    """All that it cites, which may be broader or narrower than it is."""

    def is_under(self, *branches: str) -> bool:
        return any(number.startswith(branches) for number in self.trees)

    @property
    def is_chemical(self) -> bool:
        return self.id.startswith("CHEBI") or self.is_under("D")


def mesh_entries(table: str) -> list[Entry]:
    entries = []
    for line in table.splitlines():
        code, name, synonyms, numbers = line.split("\t")[:4]
        trees = [number for number in numbers.split("|") if number]
        names = [synonym for synonym in synonyms.split("|") if synonym]
        heading = _natural_order(name, names)
        # Inverted for an index, "Binding, Protein" would read as a binding protein.
        spoken = [synonym for synonym in names if ", " not in synonym]
        entries.append(Entry(f"MESH:{code}", heading, mesh_kind(heading, trees), spoken, trees))
    owner = {number: entry.id for entry in entries for number in entry.trees}
    for entry in entries:
        above = (number.rpartition(".")[0] for number in entry.trees)
        entry.parents = [owner[number] for number in above if number in owner]
    return entries


def _natural_order(heading: str, synonyms: list[str]) -> str:
    """MeSH files "Anemia, Sickle Cell", and lists the spoken order among its synonyms."""
    spoken = " ".join(reversed(heading.split(", ")))
    return spoken if spoken in synonyms else heading


def ontology_entries(prefix: str, table: str) -> list[Entry]:
    entries = []
    for record in records(table):
        kind = _ONTOLOGY_KINDS.get(prefix) or _GO_KINDS.get(record["namespace"])
        if kind is None:
            continue
        relations = record.get("relations", {})
        above = relations.get("is_a", []) + relations.get("part_of", [])
        entries.append(
            Entry(
                _prefixed(prefix, record["id"]),
                record["name"],
                kind,
                record.get("synonyms", []),
                parents=[_prefixed(prefix, parent) for parent in above],
                same_as=_cross_references(record),
                codes=cited_codes(record),
            )
        )
    return _under(_PHENOTYPE, entries) if prefix == "HP" else entries


def _under(root: str, entries: list[Entry]) -> list[Entry]:
    parents = {entry.id: entry.parents for entry in entries}

    @cache
    def descends(code: str) -> bool:
        return code == root or any(map(descends, parents.get(code, [])))

    return [entry for entry in entries if descends(entry.id)]


def records(table: str) -> Iterator[dict[str, Any]]:
    """The members of a JSON list one at a time, as the largest table is 400 MB when parsed."""
    decoder = json.JSONDecoder()
    position = 0
    while gap := _BETWEEN_RECORDS.match(table, position):
        if not table.startswith("{", gap.end()):
            return
        record, position = decoder.raw_decode(table, gap.end())
        yield record


def cited_codes(record: dict[str, Any]) -> list[str]:
    return codes_from(
        f"{reference['namespace']}:{reference['id']}" for reference in record.get("xrefs", [])
    )


def _cross_references(record: dict[str, Any]) -> list[str]:
    spaces = {"MESH": "MESH", "MSH": "MESH", "DOID": "DOID"}
    return [
        _prefixed(spaces[reference["namespace"]], reference["id"])
        for reference in record.get("xrefs", [])
        if reference["namespace"] in spaces
    ]


def _prefixed(prefix: str, code: str) -> str:
    return code if ":" in code else f"{prefix}:{code}"
