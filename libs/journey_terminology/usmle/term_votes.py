"""What the medical terms in a text say of its system and discipline, by their places in MeSH."""

from collections import defaultdict

from journey_terminology.kinds import Kind
from journey_terminology.prose.mentions import mentions
from journey_terminology.vocabulary_store import Term, Vocabulary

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
# Every discipline names organs, cells and molecules, so those say less than a drug or a disease.
_TELLING = ("PHAR", "MICR", "PATH")
_IN_PASSING = 0.4


def term_votes(text: str, vocabulary: Vocabulary) -> dict[str, float]:
    """By code, the share of the text's terms that belong to it."""
    terms = dict.fromkeys(term for _, term in mentions(text, vocabulary))
    votes: dict[str, float] = defaultdict(float)
    for term in terms:
        systems = _systems(term, vocabulary)
        for system in systems:
            votes[system] += 1 / len(systems) / len(terms)
        if discipline := _discipline(term):
            votes[discipline] += (1 if discipline in _TELLING else _IN_PASSING) / len(terms)
    return dict(votes)


def _systems(term: Term, vocabulary: Vocabulary) -> list[str]:
    # MeSH files a drug by its chemistry, so its system comes from its classes.
    filed = vocabulary.classes(term.id) if term.kind is Kind.DRUG else [term]
    numbers = (number for entry in filed for number in entry.trees)
    return list(filter(None, map(_system_of_tree, numbers)))


def _system_of_tree(number: str) -> str | None:
    return next((code for code, under in _SYSTEMS.items() if number.startswith(under)), None)


def _discipline(term: Term) -> str | None:
    by_branch = (code for code, under in _DISCIPLINE_BRANCHES.items() if term.is_under(*under))
    by_kind = (code for code, kinds in _DISCIPLINE_KINDS.items() if term.kind in kinds)
    return next(by_branch, None) or next(by_kind, None)
