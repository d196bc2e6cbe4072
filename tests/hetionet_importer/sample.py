"""A made-up network in Hetionet's format. Its ids are real ones, and its edges are samples."""

NODES = {
    "digoxin": "Compound::DB00390",
    "warfarin": "Compound::DB00682",
    "other drug": "Compound::DB90001",
    "like drug": "Compound::DB90002",
    "untargeted drug": "Compound::DB90003",
    "hypertension": "Disease::DOID:10763",
    "Hypertension": "Side Effect::C0020538",
    "Nausea": "Side Effect::C0027497",
    "Headache": "Symptom::D006261",
    "ATP1A1": "Gene::476",
    "ACE": "Gene::1636",
    "CYP3A4": "Gene::1576",
    "Ion transport": "Pathway::WP1_r1",
}
EDGES = [
    ("digoxin", "CtD", "hypertension"),
    ("digoxin", "CbG", "ATP1A1"),
    ("digoxin", "CbG", "CYP3A4"),
    ("digoxin", "CcSE", "Nausea"),
    ("digoxin", "CcSE", "Hypertension"),
    ("other drug", "CtD", "hypertension"),
    ("other drug", "CbG", "ACE"),
    ("other drug", "CbG", "CYP3A4"),
    ("other drug", "CcSE", "Nausea"),
    ("like drug", "CtD", "hypertension"),
    ("like drug", "CbG", "ATP1A1"),
    ("untargeted drug", "CtD", "hypertension"),
    ("warfarin", "CrC", "other drug"),
    ("hypertension", "DaG", "ATP1A1"),
    ("hypertension", "DpS", "Headache"),
    ("ATP1A1", "GpPW", "Ion transport"),
]


def write_sample(folder, edges=EDGES):
    nodes = [f"{key}\t{name}\t{key.partition('::')[0]}" for name, key in NODES.items()]
    rows = [f"{NODES[start]}\t{metaedge}\t{NODES.get(end)}" for start, metaedge, end in edges]
    paths = folder / "sample-nodes.tsv", folder / "sample-edges.sif"
    paths[0].write_text("\r\n".join(["id\tname\tkind", *nodes]))
    paths[1].write_text("\r\n".join(["source\tmetaedge\ttarget", *rows]))
    return paths
