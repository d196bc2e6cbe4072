"""Tables of drugs, side effects and cross-references."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from journey_files.text.large_files import read_columns, read_lines
from journey_lod_enricher.formats.ontologies import kind_of
from journey_lod_enricher.sources.source import SourceTerm
from journey_terminology.codes import code_in, codes_from
from journey_terminology.kinds import Kind


def read_drugbank(path: Path) -> Iterator[SourceTerm]:
    for _, (drug, name, synonyms) in read_columns(path, "DrugBank ID", "Common name", "Synonyms?"):
        if code := code_in("DRUGBANK", drug.upper()):
            names = [synonym.strip() for synonym in synonyms.split("|") if synonym.strip()]
            yield SourceTerm(code, name, Kind.DRUG, names)


def read_drugcentral(path: Path) -> Iterator[SourceTerm]:
    names = {}
    codes = defaultdict(list)
    columns = "DRUG_ID|STRUCT_ID", "DRUG_NAME?", "ID_TYPE", "IDENTIFIER"
    for _, (drug, name, system, value) in read_columns(path, *columns):
        if value:
            names[drug] = name
            codes[drug].append(f"{system}:{value}")
    for drug, name in names.items():
        yield SourceTerm(f"DRUGCENTRAL:{drug}", name, Kind.DRUG, codes=codes_from(codes[drug]))


def read_sider(path: Path) -> Iterator[SourceTerm]:
    for _, (cui, name) in read_columns(path, "umls_cui_from_meddra", "side_effect_name"):
        if code := code_in("UMLS", cui.upper()):
            yield SourceTerm(code, name, Kind.FINDING)


def read_xrefs(path: Path) -> Iterator[SourceTerm]:
    """An ontology's id, and on each row one code that it cites."""
    names = {}
    codes = defaultdict(list)
    columns = "id|uberon_id", "label|uberon_name?", "xref|mesh_id"
    for _, (code, name, cited) in read_columns(path, *columns):
        names[code] = name
        codes[code].append(cited if ":" in cited else f"MESH:{cited}")
    for code, name in names.items():
        if ":" in code:
            yield SourceTerm(code, name, kind_of(code), codes=codes_from(codes[code]))


def read_mesh_mappings(path: Path) -> Iterator[SourceTerm]:
    codes = defaultdict(list)
    for line in read_lines(path):
        if len(row := line.rstrip("\n").split("\t")) >= 5 and row[0] == "MESH":
            codes[f"MESH:{row[1]}"].append(f"{row[3]}:{row[4]}")
    for descriptor, cited in codes.items():
        yield SourceTerm(descriptor, codes=codes_from(cited))
