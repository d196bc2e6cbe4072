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


def fits(concept: ConceptType, term: Kind) -> bool:
    """What has no type, on either side, fits anything."""
    return concept is ConceptType.OTHER or term is Kind.OTHER or term in _FITTING[concept]


def may_be_one(one: Kind, other: Kind) -> bool:
    return one is other or any({one, other} <= family for family in _FAMILIES)


def cue_words(kind: Kind) -> list[str]:
    return [word for kinds, words in _CUES if kind in kinds for word in words.split()]
