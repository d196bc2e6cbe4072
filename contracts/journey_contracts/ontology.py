"""The graph's labels and edges, who owns each, and on whose authority an edge may exist."""

from enum import StrEnum
from itertools import product
from typing import NamedTuple

from journey_contracts.concepts import ConceptType


class Authority(StrEnum):
    HUMAN_ONLY = "HUMAN_ONLY"
    HUMAN_APPROVED = "HUMAN_APPROVED"
    AI_VERIFIED = "AI_VERIFIED"
    AI_AUTO = "AI_AUTO"
    SYSTEM_AUTO = "SYSTEM_AUTO"


# An edge must carry every property of at least one of its authority's sets.
PROOF: dict[Authority, tuple[tuple[str, ...], ...]] = {
    Authority.HUMAN_ONLY: (("stated_by",),),
    Authority.HUMAN_APPROVED: (("verified_by", "verified_at"),),
    Authority.AI_VERIFIED: (("provider", "confidence"), ("stated_by",)),
    Authority.AI_AUTO: (("source",),),
    Authority.SYSTEM_AUTO: ((),),
}
# These may also exist as drafts, on a person's word. A draft never counts toward compliance.
DRAFT_PROOF = {"FULFILLS": ("mapped_by", "mapped_at")}

_FRAMEWORKS = """
    USMLE_System USMLE_Topic USMLE_Discipline USMLE_Task LCME_Standard LCME_Element ACGME_Domain
    ACGME_Subdomain AAMC_Domain AAMC_Competency UME_Competency UME_Subcompetency EPA BloomLevel
    MillerLevel
"""
_SCHOOL = """
    Institution School Program ProgramTrack ProgramOutcome AcademicYear AcademicTerm
    CurricularPhase Block Course Section ILO Session SLO
"""
_LABELS_BY_OWNER = {
    "curriculum": _SCHOOL + _FRAMEWORKS,
    "ingest": "Resource ContentChunk",
    "extract": "Domain Concept SubConcept Exercise",
    "lod-enricher": "StandardTerm",
    "hetionet-importer": "ExternalEntity",
    "generation": "TaskShell ProficiencyVariable MisconceptionCategory",
    "item-bank": "AssessmentItem Option",
    "exams": "Exam",
    "mastery": "Student ConceptMastery AttemptRecord",
}

OWNERS = tuple(_LABELS_BY_OWNER)
LABEL_OWNERS = {
    label: owner for owner, labels in _LABELS_BY_OWNER.items() for label in labels.split()
}
# Nodes that belong to no school, and that all of them may attach edges to.
SHARED_LABELS = frozenset([*_FRAMEWORKS.split(), "StandardTerm"])
# Begins the id of an entry in an edition that one school has imported for itself.
OWN_EDITION = "own:"


def is_shared(label: str, node_id: str) -> bool:
    return label in SHARED_LABELS and not node_id.startswith(OWN_EDITION)


_CONCEPT_TYPES = frozenset(kind.value for kind in ConceptType if kind is not ConceptType.OTHER)
FURTHER_LABELS = {
    "Resource": frozenset({"Lecture", "Syllabus", "Textbook", "ClinicalGuide"}),
    "SubConcept": _CONCEPT_TYPES,
    "ExternalEntity": _CONCEPT_TYPES,
}


class EdgeRule(NamedTuple):
    """Each of the types may lead from any of the starts to any of the ends."""

    starts: str
    types: str
    ends: str
    authority: Authority


_HUMAN_ONLY, _HUMAN_APPROVED, _AI_VERIFIED, _AI_AUTO, _SYSTEM_AUTO = Authority
_HETIONET_VERBS = (
    "ASSOCIATES BINDS COVARIES DOWNREGULATES EXPRESSES HAS_SIDE_EFFECT INCLUDES INTERACTS "
    "LOCALIZES PALLIATES PARTICIPATES PRESENTS REGULATES RESEMBLES TREATS UPREGULATES"
)
_CHUNK_GRAPH = "PREREQUISITE ELABORATES EXAMPLE_OF HINT_FORWARD REFER_BACK PARALLEL REVISION_OF"
_USMLE = "USMLE_System USMLE_Discipline USMLE_Task USMLE_Topic"

EDGES_BY_OWNER: dict[str, tuple[EdgeRule, ...]] = {
    "curriculum": (
        EdgeRule("Institution", "HAS_SCHOOL", "School", _HUMAN_ONLY),
        EdgeRule("School", "HAS_PROGRAM", "Program", _HUMAN_ONLY),
        EdgeRule("Program", "HAS_YEAR", "AcademicYear", _HUMAN_ONLY),
        EdgeRule("AcademicYear", "HAS_PHASE", "CurricularPhase", _HUMAN_ONLY),
        EdgeRule("CurricularPhase", "HAS_BLOCK", "Block", _HUMAN_ONLY),
        EdgeRule("Block", "HAS_COURSE", "Course", _HUMAN_ONLY),
        EdgeRule("Course", "HAS_SECTION", "Section", _HUMAN_ONLY),
        EdgeRule("Program", "HAS_TRACK", "ProgramTrack", _HUMAN_ONLY),
        EdgeRule("Section", "OFFERED_IN", "AcademicTerm", _HUMAN_ONLY),
        EdgeRule("Course", "HAS_ILO", "ILO", _HUMAN_ONLY),
        EdgeRule("USMLE_System", "HAS_TOPIC", "USMLE_Topic", _SYSTEM_AUTO),
        EdgeRule("LCME_Standard", "HAS_ELEMENT", "LCME_Element", _SYSTEM_AUTO),
        EdgeRule("ACGME_Domain", "HAS_SUBDOMAIN", "ACGME_Subdomain", _SYSTEM_AUTO),
        EdgeRule("AAMC_Domain", "HAS_COMPETENCY", "AAMC_Competency", _SYSTEM_AUTO),
        EdgeRule("UME_Competency", "HAS_SUBCOMPETENCY", "UME_Subcompetency", _SYSTEM_AUTO),
        EdgeRule("UME_Competency", "ALIGNS_WITH", "ACGME_Domain", _SYSTEM_AUTO),
        EdgeRule("BloomLevel", "NEXT_LEVEL", "BloomLevel", _SYSTEM_AUTO),
        EdgeRule("MillerLevel", "NEXT_LEVEL", "MillerLevel", _SYSTEM_AUTO),
        EdgeRule("ILO", "MAPS_TO_COMPETENCY", "ACGME_Domain", _HUMAN_APPROVED),
        EdgeRule("ILO", "MAPS_TO_EPA", "EPA", _HUMAN_APPROVED),
        EdgeRule("ILO", "ADDRESSES_LCME", "LCME_Element", _HUMAN_APPROVED),
        EdgeRule("ILO", "MAPS_TO_UME", "UME_Subcompetency", _HUMAN_APPROVED),
        EdgeRule("ILO", "MAPS_TO_OUTCOME", "AAMC_Competency ProgramOutcome", _HUMAN_APPROVED),
        EdgeRule("Session", "PART_OF", "Section", _HUMAN_APPROVED),
        EdgeRule("Session", "HAS_SLO", "SLO", _HUMAN_APPROVED),
        EdgeRule("SLO", "FULFILLS", "ILO", _HUMAN_APPROVED),
        EdgeRule("SLO", "AT_BLOOM", "BloomLevel", _AI_VERIFIED),
        EdgeRule("SLO", "MAPS_TO_UME", "UME_Subcompetency", _AI_VERIFIED),
        EdgeRule("SLO", "ADDRESSED_BY", "SubConcept", _AI_VERIFIED),
        EdgeRule("ContentChunk", "FROM_SESSION", "Session", _AI_VERIFIED),
    ),
    "ingest": (
        EdgeRule("ContentChunk", "EXTRACTED_FROM", "Resource", _SYSTEM_AUTO),
        EdgeRule("ContentChunk", "FROM_COURSE", "Course", _SYSTEM_AUTO),
    ),
    "extract": (
        EdgeRule("ContentChunk", "TEACHES", "SubConcept", _AI_VERIFIED),
        EdgeRule("ContentChunk", "TEACHES_VERIFIED", "SubConcept", _HUMAN_APPROVED),
        EdgeRule("SubConcept", "MAPS_TO", _USMLE, _AI_VERIFIED),
        EdgeRule("Domain", "HAS_CONCEPT", "Concept", _HUMAN_APPROVED),
        EdgeRule("Concept", "HAS_SUBCONCEPT", "SubConcept", _AI_VERIFIED),
        EdgeRule("SubConcept", "PREREQUISITE_OF", "SubConcept", _AI_VERIFIED),
        EdgeRule("SubConcept", "RELATED_TO", "SubConcept", _AI_AUTO),
        EdgeRule("SubConcept", "TARGETS CAUSES CONTRAINDICATES", "SubConcept", _AI_VERIFIED),
        EdgeRule("ContentChunk", _CHUNK_GRAPH, "ContentChunk SubConcept", _AI_VERIFIED),
        EdgeRule("Exercise", "TESTS", "ContentChunk SubConcept", _AI_VERIFIED),
        EdgeRule("ContentChunk Exercise", "MENTIONS", "SubConcept", _SYSTEM_AUTO),
    ),
    "lod-enricher": (
        EdgeRule("SubConcept", "GROUNDED_IN", "StandardTerm", _AI_AUTO),
        EdgeRule("StandardTerm", "SAME_AS", "StandardTerm", _AI_AUTO),
    ),
    "hetionet-importer": (
        EdgeRule(
            "SubConcept ExternalEntity", _HETIONET_VERBS, "SubConcept ExternalEntity", _AI_AUTO
        ),
    ),
    "generation": (
        EdgeRule("SubConcept", "HAS_MISCONCEPTION", "MisconceptionCategory", _AI_VERIFIED),
        EdgeRule("SubConcept", "MAPPED_TO", "ProficiencyVariable", _SYSTEM_AUTO),
        EdgeRule("ProficiencyVariable", "ASSESSED_BY", "TaskShell", _SYSTEM_AUTO),
    ),
    "item-bank": (
        EdgeRule("AssessmentItem", "ASSESSES", "SLO", _HUMAN_APPROVED),
        EdgeRule("AssessmentItem", "TARGETS", "SubConcept", _AI_VERIFIED),
        EdgeRule("AssessmentItem", "AT_BLOOM", "BloomLevel", _AI_VERIFIED),
        EdgeRule("AssessmentItem", "AT_MILLER", "MillerLevel", _AI_VERIFIED),
        EdgeRule("AssessmentItem", "INSTANTIATES", "TaskShell", _SYSTEM_AUTO),
        EdgeRule("AssessmentItem", "HAS_OPTION", "Option", _SYSTEM_AUTO),
        EdgeRule("AssessmentItem", "SOURCED_FROM", "ContentChunk", _SYSTEM_AUTO),
        EdgeRule("AssessmentItem", "SUPERSEDES", "AssessmentItem", _SYSTEM_AUTO),
        EdgeRule("Option", "TARGETS_MISCONCEPTION", "MisconceptionCategory", _AI_VERIFIED),
    ),
    "exams": (EdgeRule("Exam", "INCLUDES", "AssessmentItem", _HUMAN_APPROVED),),
    "mastery": (
        EdgeRule("Student", "HAS_MASTERY", "ConceptMastery", _SYSTEM_AUTO),
        EdgeRule("Student", "ATTEMPTED", "AttemptRecord", _SYSTEM_AUTO),
        EdgeRule("ConceptMastery", "FOR_CONCEPT", "SubConcept", _SYSTEM_AUTO),
        EdgeRule("AttemptRecord", "ON_ITEM", "AssessmentItem", _SYSTEM_AUTO),
        EdgeRule("AttemptRecord", "NEXT", "AttemptRecord", _SYSTEM_AUTO),
    ),
}

# (start label, type, end label) gives the owner and the authority.
EDGES: dict[tuple[str, str, str], tuple[str, Authority]] = {
    triple: (owner, rule.authority)
    for owner, rules in EDGES_BY_OWNER.items()
    for rule in rules
    for triple in product(rule.starts.split(), rule.types.split(), rule.ends.split())
}
