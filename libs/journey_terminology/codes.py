"""Identifiers as SYSTEM:VALUE, with one spelling for each system."""

import re
from collections.abc import Iterable

# In the order in which they are preferred as a term's own id. A CUI is last, since most
# installations have none for most terms.
SYSTEMS = (
    *("MESH", "DOID", "MONDO", "HP", "GO", "CHEBI", "UBERON", "CL", "DRUGBANK", "HGNC"),
    *("NCBIGENE", "RXNORM", "SNOMEDCT", "ICD10CM", "UMLS"),
)
_SPELLINGS = {
    "MSH": "MESH",
    "MESH_DESCRIPTOR_UI": "MESH",
    "MESH_SUPPLEMENTAL_RECORD_UI": "MESH",
    "UMLS_CUI": "UMLS",
    "UMLSCUI": "UMLS",
    "SCTID": "SNOMEDCT",
    "DRUGBANK_ID": "DRUGBANK",
    "HPO": "HP",
}
# Their authors write the prefix as a part of the id.
_PREFIXED = frozenset({"DOID", "MONDO", "HP", "GO", "CHEBI", "UBERON", "CL", "HGNC"})
_VALUE = re.compile(r"[A-Za-z]{0,2}[0-9][0-9A-Za-z.]{0,20}")


def code_in(system: str, value: str) -> str | None:
    """None for a system that is not kept, and for a range such as I10-I16."""
    system = system.strip().upper()
    system = "SNOMEDCT" if system.startswith("SNOMEDCT") else _SPELLINGS.get(system, system)
    value = value.strip().rpartition(":")[2]
    # A spreadsheet writes a number so, but ICD-10 has real codes such as I25.0.
    value = value.removesuffix(".0") if value[:1].isdigit() else value
    return f"{system}:{value}" if system in SYSTEMS and _VALUE.fullmatch(value) else None


def codes_from(written: Iterable[str]) -> list[str]:
    """From references such as MSH:D006973."""
    codes = (code_in(*reference.partition(":")[::2]) for reference in written)
    return list(dict.fromkeys(filter(None, codes)))


def system_of(code: str) -> str:
    return code.partition(":")[0]


def value_of(code: str) -> str:
    """As its system's users write it: D009203, but DOID:5844."""
    system, _, value = code.partition(":")
    return code if system in _PREFIXED else value


def preference(code: str) -> tuple[int, str]:
    system = system_of(code)
    # Another ontology's own id still comes before a cross-reference to a licensed one.
    return SYSTEMS.index(system if system in SYSTEMS else "NCBIGENE"), code
