"""What ChEBI adds: which chemicals are drugs, and how each acts. The MeSH table says neither."""

import re
from collections import defaultdict
from functools import cache

from journey_terminology.building.entries import Entry, records
from journey_terminology.kinds import Kind

# Roots of ChEBI's tree of roles.
_DRUG = "CHEBI:23888"
_PHARMACOLOGICAL_ROLE = "CHEBI:52210"
_INHIBITOR = "CHEBI:35222"
_ANTAGONIST = "CHEBI:48706"
_ANTIMICROBIAL = "CHEBI:33281"
_TRANSPORT_MODULATOR = "CHEBI:38632"
_HORMONE = "CHEBI:24621"
_NEUROTRANSMITTER = "CHEBI:25512"
# Human, mouse and fundamental metabolite. Narrower roles take in what the body makes of drugs.
_METABOLITES = {"CHEBI:77746", "CHEBI:75771", "CHEBI:78675"}
_MEDICINAL = {_DRUG, _INHIBITOR, _ANTIMICROBIAL, _TRANSPORT_MODULATOR, _ANTAGONIST}
_ACTIONS = {*_MEDICINAL, _PHARMACOLOGICAL_ROLE}

_STEREO_PREFIX = re.compile(r"^(?:\([RS+-]\)|L)-")
_ENZYME_NUMBER = re.compile(r"^EC [\d.*]+ [(\[](?P<enzyme>.+)[)\]] (?P<action>\w+)$")
_SPOKEN_NAME = re.compile(r"[A-Za-z][A-Za-z -]{3,40}\d{0,2}")


def chemical_entries(table: str, mesh_links: str) -> list[Entry]:
    """Drugs, hormones and neurotransmitters with spoken names, and the classes they act in."""
    names: dict[str, str] = {}
    parents: dict[str, list[str]] = {}
    roles: dict[str, list[str]] = {}
    for record in records(table):
        relations = record.get("relations", {})
        names[record["id"]] = record["name"]
        parents[record["id"]] = relations.get("is_a", [])
        if "has_role" in relations:
            roles[record["id"]] = relations["has_role"]

    in_mesh: dict[str, list[str]] = defaultdict(list)
    for link in mesh_links.splitlines():
        _, descriptor, _, _, code, *_ = link.split("\t")
        in_mesh[code].append(f"MESH:{descriptor}")

    @cache
    def lineage(code: str) -> frozenset[str]:
        return frozenset({code}).union(*map(lineage, parents.get(code, [])))

    entries = []
    for code, written in names.items():
        name = _STEREO_PREFIX.sub("", written)
        if not _SPOKEN_NAME.fullmatch(name):
            continue
        # A statin has its role from its family.
        held = [role for family in lineage(code) for role in roles.get(family, [])]
        made_by_the_body = not _METABOLITES.isdisjoint(roles.get(code, []))
        if kind := _kind(frozenset().union(*map(lineage, held)), made_by_the_body):
            actions = sorted({role for role in held if lineage(role) & _ACTIONS})
            entries.append(
                Entry(code, name, kind, parents=parents[code], roles=actions, same_as=in_mesh[code])
            )
    used = {above for drug in entries for role in drug.roles for above in lineage(role)}
    for code in sorted(used):
        if lineage(code) & _ACTIONS:
            name = _ENZYME_NUMBER.sub(r"\g<enzyme> \g<action>", names[code])
            entries.append(Entry(code, name, Kind.DRUG_CLASS, parents=parents[code]))
    return entries


def _kind(roles: frozenset[str], made_by_the_body: bool) -> Kind | None:
    if _NEUROTRANSMITTER in roles:
        return Kind.NEUROTRANSMITTER
    if _HORMONE in roles and made_by_the_body:
        return Kind.HORMONE
    if made_by_the_body:
        return Kind.SUBSTANCE
    return Kind.DRUG if roles & _MEDICINAL else None
