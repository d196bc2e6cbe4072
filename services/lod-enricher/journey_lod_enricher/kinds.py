"""Which kinds of term fit a concept's type, and the words of a passage that point to each."""

from journey_contracts.concepts import ConceptType
from journey_terminology.kinds import Kind

_CLINICAL = frozenset({Kind.DISEASE, Kind.FINDING})
_PROTEINS = frozenset(
    {Kind.PROTEIN, Kind.ENZYME, Kind.RECEPTOR, Kind.TRANSPORTER, Kind.CYTOKINE, Kind.HORMONE}
)
_MOLECULES = _PROTEINS | {Kind.DRUG, Kind.DRUG_CLASS, Kind.SUBSTANCE, Kind.NEUROTRANSMITTER}
_BODY = frozenset(
    kind
    for kind in Kind
    if kind.concept_type in (ConceptType.ANATOMY, ConceptType.CELLULAR_COMPONENT)
)
_PROCESSES = frozenset({Kind.PATHWAY, Kind.PROCESS, Kind.MEASURE})
_DOINGS = frozenset({Kind.TEST, Kind.ROUTE, Kind.PROCEDURE, Kind.METHOD, Kind.MEASURE})
_FAMILIES = (_CLINICAL, _MOLECULES, _BODY, _PROCESSES, _DOINGS)
_FITTING = {
    ConceptType.DISEASE: _CLINICAL,
    ConceptType.CLINICAL_FINDING: _CLINICAL | {Kind.MEASURE},
    ConceptType.SIDE_EFFECT: _CLINICAL,
    ConceptType.DRUG: _MOLECULES,
    ConceptType.PHARMACOLOGIC_CLASS: _MOLECULES,
    ConceptType.PROTEIN: _MOLECULES | {Kind.GENE},
    ConceptType.GENE: _PROTEINS | {Kind.GENE},
    ConceptType.ANATOMY: _BODY,
    ConceptType.CELLULAR_COMPONENT: _BODY | _PROTEINS,
    # MeSH files inflammation and necrosis among the diseases.
    ConceptType.BIOLOGICAL_PROCESS: _PROCESSES | _CLINICAL,
    ConceptType.PATHWAY: _PROCESSES,
    ConceptType.PROCEDURE: _DOINGS,
    ConceptType.SKILL: _DOINGS,
}
_CUES = (
    (_CLINICAL, "disease disorder syndrome condition infection symptom complication"),
    (_BODY, "artery vein nerve muscle bone organ tissue gland node ligament vessel"),
    ({Kind.DRUG, Kind.DRUG_CLASS}, "drug medication medicine dose prescribed"),
    ({Kind.HORMONE}, "hormone secreted secretes"),
    ({Kind.ENZYME}, "enzyme catalyzes catalyses"),
    ({Kind.ORGANISM}, "bacterium bacteria virus fungus parasite organism strain pathogen"),
    ({Kind.GENE}, "gene allele mutation"),
    (_DOINGS - {Kind.MEASURE}, "test technique procedure method assay"),
)
# The semantic types of UMLS that say what kind a term is.
_SEMANTIC_TYPES = {
    Kind.DISEASE: "T019 T020 T037 T046 T047 T048 T049 T190 T191",
    Kind.FINDING: "T033 T034 T184",
    Kind.DRUG: "T121 T195 T200",
    Kind.HORMONE: "T125",
    Kind.ENZYME: "T126",
    Kind.RECEPTOR: "T192",
    Kind.PROTEIN: "T116 T129",
    Kind.SUBSTANCE: "T109 T114 T123 T127 T131 T196 T197",
    Kind.GENE: "T028",
    Kind.STRUCTURE: "T017 T018 T022 T023 T029 T030",
    Kind.TISSUE: "T024",
    Kind.FLUID: "T031",
    Kind.CELL: "T025",
    Kind.CELL_PART: "T026",
    Kind.ORGANISM: "T004 T005 T007 T204",
    Kind.PROCESS: "T038 T039 T040 T042 T043 T044 T045",
    Kind.MEASURE: "T201",
    Kind.TEST: "T059 T060",
    Kind.PROCEDURE: "T061",
}
_KINDS = {tui: kind for kind, tuis in _SEMANTIC_TYPES.items() for tui in tuis.split()}


def kind_of_type(tui: str) -> Kind:
    return _KINDS.get(tui, Kind.OTHER)


def fits(concept: ConceptType, term: Kind) -> bool:
    """What has no type, on either side, fits anything."""
    return concept is ConceptType.OTHER or term is Kind.OTHER or term in _FITTING[concept]


def may_be_one(first: Kind, other: Kind) -> bool:
    return first is other or any({first, other} <= family for family in _FAMILIES)


def cue_words(kind: Kind) -> list[str]:
    return [word for kinds, words in _CUES if kind in kinds for word in words.split()]
