"""USMLE tags from a term's place in MeSH and from the terms around it."""

from collections import Counter
from collections.abc import Iterable

from journey_contracts.concepts import Coverage
from journey_contracts.usmle import Axis, UsmleTag
from journey_extract.reading.builtin.glossary import DocumentConcept
from journey_extract.reading.builtin.usmle_topics import topic_of
from journey_terminology.kinds import Kind
from journey_terminology.vocabulary_store import Term

# A tree number belongs to the first system that lists a branch of it.
_SYSTEMS = {
    "PRG": ("C12.050.703", "A16.710", "G08.686.784.769"),
    "FRP": ("A05.360.319", "A01.236", "C12.050.351.500", "C12.100.250", "C17.800.090"),
    "MRP": ("A05.360.444", "C12.200.294", "C12.100.500"),
    "REN": ("A05.810", "C12.950", "G08.852", "D27.505.696.560.500", "D27.505.954.613"),
    "IMM": ("A15.382", "C20", "G12", "D12.644.276.374", "D12.776.124.486"),
    "BLD": ("A15", "A11.118", "C15", "G09.188", "D12.776.124", "D27.505.954.502"),
    "CV": ("A07", "C14", "G09.330", "E01.370.370", "D27.505.954.411"),
    "RSP": ("A04", "C08", "G09.772", "D27.505.954.796"),
    "GI": ("A03", "C06", "G10.261", "D06.472.317", "D27.505.954.483"),
    "END": ("A06", "C19", "D06"),
    "BEH": ("F01", "F03"),
    "NRV": ("A08", "A09", "C10", "C11", "G11.561", "G14", "D27.505.954.427"),
    "MSK": ("A02", "C05", "G11.427"),
    "SKN": ("A17", "C17.800", "G13"),
    "HD": ("A16", "G07.345"),
    "MUL": ("B03", "B04", "C01", "D27.505.954.122"),
    "BIO": ("E05.318",),
}
_DISCIPLINE_BRANCHES = {
    "PHAR": ("G07.690", "E02.319"),
    "IMMU": ("A15.382", "G12", "D12.644.276.374", "D12.776.124.486"),
    "MICR": ("A20", "A21", "B", "C01", "G06"),
    "GENE": ("G05",),
    "BEHS": ("F01", "F03"),
    "NUTR": ("G07.203", "C18.654"),
}
_DISCIPLINE_KINDS = {
    "PHAR": (Kind.DRUG, Kind.DRUG_CLASS, Kind.ROUTE),
    "PATH": (Kind.DISEASE, Kind.FINDING),
    "ANAT": (Kind.STRUCTURE, Kind.ARTERY, Kind.VEIN, Kind.NERVE, Kind.MUSCLE, Kind.BONE),
    "HIST": (Kind.CELL, Kind.CELL_PART, Kind.TISSUE),
    "BIOC": (Kind.ENZYME, Kind.PATHWAY, Kind.PROTEIN, Kind.SUBSTANCE),
    "PHYS": (
        *(Kind.HORMONE, Kind.NEUROTRANSMITTER, Kind.RECEPTOR, Kind.TRANSPORTER),
        *(Kind.PROCESS, Kind.MEASURE, Kind.FLUID),
    ),
}


def systems_of(terms: Iterable[Term]) -> Counter[str]:
    """One vote for each place in MeSH that the terms have."""
    numbers = (number for term in terms for number in term.trees)
    return Counter(filter(None, map(_system_of_tree, numbers)))


def usmle_tags(
    concept: DocumentConcept, coverage: Coverage, own: Counter[str], document: Counter[str]
) -> tuple[UsmleTag, ...]:
    """`own` holds the votes of the concept's term, and `document` those of all its neighbours."""
    system = _system(own, document)
    topic = topic_of(concept.term, system[0]) if system and concept.term else None
    found = {
        Axis.SYSTEM: system,
        Axis.TOPIC: (topic, system[1]) if system and topic else None,
        Axis.DISCIPLINE: _discipline(concept),
        Axis.TASK: _task(concept.kind, coverage),
    }
    return tuple(
        UsmleTag(axis=axis, code=tag[0], confidence=tag[1]) for axis, tag in found.items() if tag
    )


def _system_of_tree(number: str) -> str | None:
    return next((code for code, under in _SYSTEMS.items() if number.startswith(under)), None)


def _system(own: Counter[str], document: Counter[str]) -> tuple[str, float] | None:
    leading, votes = next(iter(document.most_common(1)), ("", 0))
    is_a_theme = votes >= 3 and votes >= 0.5 * document.total()
    if own:
        code = max(sorted(own), key=lambda code: (document[code], own[code]))
        agreed = is_a_theme and code == leading
        return code, 0.9 if agreed else 0.8 if len(own) == 1 else 0.55
    return (leading, 0.6) if is_a_theme else None


def _discipline(concept: DocumentConcept) -> tuple[str, float] | None:
    for code, branches in _DISCIPLINE_BRANCHES.items():
        if concept.term and concept.term.is_under(*branches):
            return code, 0.8
    for code, kinds in _DISCIPLINE_KINDS.items():
        if concept.kind in kinds:
            loose = concept.kind in (Kind.PROTEIN, Kind.SUBSTANCE, Kind.PROCESS)
            return code, 0.85 if concept.term and not loose else 0.6
    return None


def _task(kind: Kind, coverage: Coverage) -> tuple[str, float] | None:
    clinical = coverage is Coverage.CLINICAL_APPLICATION
    if kind in (Kind.DRUG, Kind.DRUG_CLASS, Kind.ROUTE, Kind.PROCEDURE):
        return "MGT", 0.8 if clinical else 0.6
    if kind in (Kind.TEST, Kind.FINDING):
        return "DX", 0.7
    if kind in (Kind.DISEASE, Kind.ORGANISM):
        return ("DX", 0.55) if clinical else ("MK_DISEASE", 0.8)
    if kind in (Kind.OTHER, Kind.METHOD):
        return None
    return "MK_NORMAL", 0.55 if clinical else 0.8
