"""Hetionet's 11 kinds of node and 24 kinds of edge, and what each is in our graph."""

from typing import NamedTuple

from journey_contracts.concepts import ConceptType

SOURCE = "Hetionet v1.0"


class Metanode(NamedTuple):
    name: str
    type: ConceptType
    system: str | None
    """Of its ids, if a standard term can have one."""
    non_commercial: bool = False


METANODES = (
    Metanode("Disease", ConceptType.DISEASE, "DOID"),
    Metanode("Compound", ConceptType.DRUG, "DRUGBANK", non_commercial=True),
    Metanode("Gene", ConceptType.GENE, "NCBIGENE"),
    Metanode("Anatomy", ConceptType.ANATOMY, "UBERON"),
    Metanode("Symptom", ConceptType.CLINICAL_FINDING, "MESH"),
    Metanode("Side Effect", ConceptType.SIDE_EFFECT, "UMLS", non_commercial=True),
    Metanode("Pharmacologic Class", ConceptType.PHARMACOLOGIC_CLASS, None),
    Metanode("Pathway", ConceptType.PATHWAY, None),
    Metanode("Biological Process", ConceptType.BIOLOGICAL_PROCESS, "GO"),
    Metanode("Cellular Component", ConceptType.CELLULAR_COMPONENT, "GO"),
    Metanode("Molecular Function", ConceptType.OTHER, "GO"),
)


class Metaedge(NamedTuple):
    code: str
    source: str
    type: str
    target: str
    weak: bool = False
    """From co-occurrence in the literature, from likeness, or from a mention on a label."""


METAEDGES = (
    Metaedge("CtD", "Compound", "TREATS", "Disease"),
    Metaedge("CpD", "Compound", "PALLIATES", "Disease"),
    Metaedge("CbG", "Compound", "BINDS", "Gene"),
    Metaedge("PCiC", "Pharmacologic Class", "INCLUDES", "Compound"),
    Metaedge("DaG", "Disease", "ASSOCIATES", "Gene"),
    Metaedge("GpPW", "Gene", "PARTICIPATES", "Pathway"),
    Metaedge("DpS", "Disease", "PRESENTS", "Symptom", weak=True),
    Metaedge("DlA", "Disease", "LOCALIZES", "Anatomy", weak=True),
    Metaedge("DrD", "Disease", "RESEMBLES", "Disease", weak=True),
    Metaedge("CcSE", "Compound", "HAS_SIDE_EFFECT", "Side Effect", weak=True),
    Metaedge("CrC", "Compound", "RESEMBLES", "Compound", weak=True),
    Metaedge("CdG", "Compound", "DOWNREGULATES", "Gene"),
    Metaedge("CuG", "Compound", "UPREGULATES", "Gene"),
    Metaedge("DdG", "Disease", "DOWNREGULATES", "Gene"),
    Metaedge("DuG", "Disease", "UPREGULATES", "Gene"),
    Metaedge("AdG", "Anatomy", "DOWNREGULATES", "Gene"),
    Metaedge("AuG", "Anatomy", "UPREGULATES", "Gene"),
    Metaedge("AeG", "Anatomy", "EXPRESSES", "Gene"),
    Metaedge("GcG", "Gene", "COVARIES", "Gene"),
    Metaedge("GiG", "Gene", "INTERACTS", "Gene"),
    Metaedge("Gr>G", "Gene", "REGULATES", "Gene"),
    Metaedge("GpBP", "Gene", "PARTICIPATES", "Biological Process"),
    Metaedge("GpCC", "Gene", "PARTICIPATES", "Cellular Component"),
    Metaedge("GpMF", "Gene", "PARTICIPATES", "Molecular Function"),
)
CLINICAL = ("CtD", "CpD", "CbG", "DaG", "DpS", "DlA", "DrD", "PCiC", "GpPW")

# The arrays hold these numbers, so both lists only ever grow at their ends.
KIND = {metanode.name: number for number, metanode in enumerate(METANODES)}
METAEDGE = {metaedge.code: number for number, metaedge in enumerate(METAEDGES)}
