"""What sort of thing a term is. Finer than ConceptType, as a question's options need it to be."""

from collections.abc import Iterable
from enum import StrEnum

from journey_contracts.concepts import ConceptType
from journey_terminology.names import head_word


class Kind(StrEnum):
    """Each value is the noun that a question asks with."""

    HORMONE = "hormone"
    NEUROTRANSMITTER = "neurotransmitter"
    CYTOKINE = "cytokine"
    ENZYME = "enzyme"
    RECEPTOR = "receptor"
    TRANSPORTER = "transport protein"
    PROTEIN = "protein"
    DRUG = "drug"
    DRUG_CLASS = "drug class"
    SUBSTANCE = "substance"
    GENE = "gene"
    CELL = "cell"
    CELL_PART = "cell structure"
    ARTERY = "artery"
    VEIN = "vein"
    NERVE = "nerve"
    MUSCLE = "muscle"
    BONE = "bone"
    FLUID = "fluid"
    TISSUE = "tissue"
    STRUCTURE = "structure"
    ORGANISM = "organism"
    DISEASE = "condition"
    FINDING = "finding"
    PATHWAY = "pathway"
    PROCESS = "process"
    MEASURE = "measure"
    TEST = "test"
    ROUTE = "route"
    PROCEDURE = "procedure"
    METHOD = "method"
    OTHER = "term"

    @property
    def concept_type(self) -> ConceptType:
        return _TYPES.get(self, ConceptType.OTHER)


_TYPES = {
    Kind.CYTOKINE: ConceptType.PROTEIN,
    Kind.ENZYME: ConceptType.PROTEIN,
    Kind.RECEPTOR: ConceptType.PROTEIN,
    Kind.TRANSPORTER: ConceptType.PROTEIN,
    Kind.PROTEIN: ConceptType.PROTEIN,
    Kind.DRUG: ConceptType.DRUG,
    Kind.DRUG_CLASS: ConceptType.PHARMACOLOGIC_CLASS,
    Kind.GENE: ConceptType.GENE,
    Kind.CELL: ConceptType.ANATOMY,
    Kind.CELL_PART: ConceptType.CELLULAR_COMPONENT,
    Kind.ARTERY: ConceptType.ANATOMY,
    Kind.VEIN: ConceptType.ANATOMY,
    Kind.NERVE: ConceptType.ANATOMY,
    Kind.MUSCLE: ConceptType.ANATOMY,
    Kind.BONE: ConceptType.ANATOMY,
    Kind.FLUID: ConceptType.ANATOMY,
    Kind.TISSUE: ConceptType.ANATOMY,
    Kind.STRUCTURE: ConceptType.ANATOMY,
    Kind.DISEASE: ConceptType.DISEASE,
    Kind.FINDING: ConceptType.CLINICAL_FINDING,
    Kind.PATHWAY: ConceptType.PATHWAY,
    Kind.PROCESS: ConceptType.BIOLOGICAL_PROCESS,
    Kind.TEST: ConceptType.PROCEDURE,
    Kind.ROUTE: ConceptType.PROCEDURE,
    Kind.PROCEDURE: ConceptType.PROCEDURE,
}

QUANTITIES = frozenset(
    {"amount", "capacity", "concentration", "degree", "difference", "dose", "extent", "force"}
    | {"fraction", "measure", "measurement", "number", "percentage", "pressure", "proportion"}
    | {"quantity", "range", "rate", "ratio", "resistance", "tension", "time", "volume"}
)

# A descriptor sits in several trees. The first rule that any of them meets decides.
_TREE_RULES: tuple[tuple[Kind, tuple[str, ...]], ...] = (
    (Kind.OTHER, ("A13", "A18", "B01.050.150", "B01.650", "B01.875", "G07.203", "J02")),
    (Kind.HORMONE, ("D06.472", "D27.505.696.399.472")),
    (Kind.RECEPTOR, ("D12.776.543.750", "D12.776.826")),
    (Kind.TRANSPORTER, ("D12.776.157.530",)),
    (Kind.PROTEIN, ("D12.776.157.427", "D12.776.124.125")),  # Iron carriers and clotting factors.
    (Kind.ENZYME, ("D08.811",)),
    (Kind.CYTOKINE, ("D12.644.276.374",)),
    (Kind.DRUG_CLASS, ("D27.505",)),
    (Kind.PROTEIN, ("D12.776", "D12.644", "D08.622")),
    (Kind.OTHER, ("D26", "D27")),
    (Kind.SUBSTANCE, ("D",)),
    (Kind.CELL_PART, ("A11.284", "A20", "A21")),
    (Kind.CELL, ("A11",)),
    (Kind.ARTERY, ("A07.015.114",)),
    (Kind.VEIN, ("A07.015.908",)),
    (Kind.NERVE, ("A08.800.800",)),
    (Kind.MUSCLE, ("A02.633.567",)),
    (Kind.BONE, ("A02.835.232",)),
    (Kind.FLUID, ("A12",)),
    (Kind.STRUCTURE, ("A0", "A14", "A15", "A16", "A17")),
    (Kind.TISSUE, ("A10",)),
    (Kind.ORGANISM, ("B",)),
    (Kind.FINDING, ("C23.888",)),
    (Kind.DISEASE, ("C", "F03")),
    (Kind.GENE, ("G05.360.340.024.340",)),
    (Kind.CELL_PART, ("G05.360",)),
    (Kind.ROUTE, ("E02.319.267",)),
    (Kind.PATHWAY, ("G03.493", "G02.111.158", "G03.191", "G02.111.820")),
    (Kind.PROCESS, ("G02.111", "G03", "G04", "G05", "G06", "G07", "G08", "G09", "G10", "G11")),
    (Kind.PROCESS, ("G12", "G13", "G14", "F02.830")),
    (Kind.TEST, ("E01",)),
    (Kind.PROCEDURE, ("E02", "E03", "E04")),
    (Kind.METHOD, ("E05", "N06.850.520")),
)


def mesh_kind(name: str, trees: Iterable[str]) -> Kind:
    """From MeSH tree numbers. Food, places, people and the like are OTHER."""
    numbers = tuple(trees)
    for kind, branches in _TREE_RULES:
        if any(number.startswith(branches) for number in numbers):
            # What is both a function of the body and a test of it is a quantity: cardiac output.
            is_test = any(number.startswith("E01") for number in numbers)
            measured = is_test or head_word(name) in QUANTITIES
            return Kind.MEASURE if kind is Kind.PROCESS and measured else kind
    return Kind.OTHER
