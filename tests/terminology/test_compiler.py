import json

import pytest

from journey_terminology.building.store import compile_vocabulary
from journey_terminology.kinds import Kind
from journey_terminology.vocabulary_store import Vocabulary

MESH = [
    ("D1", "Ailments", "", "C14"),
    ("D2", "Fever, Blue", "Blue Fever|Azure Fever|BF", "C14.100"),
    ("D3", "Green Fever", "", "C14.200"),
    ("D4", "Zappamycins", "", "D02.100"),
    ("D5", "Zappanol", "", "D02.100.100"),
    ("D6", "Wug Binding", "Binding, Wug", "G03.100"),
]


def record(code, name, parents=(), roles=None, mesh=None, **more):
    relations = {"is_a": list(parents)} | ({"has_role": roles} if roles else {})
    references = [{"namespace": "MESH", "id": mesh}] if mesh else []
    return {"id": code, "name": name, "relations": relations, "xrefs": references, **more}


ONTOLOGIES = {
    "doid.json": [
        record("DOID:1", "cerulean pyrexia", mesh="D2"),
        record("DOID:2", "early green fever", mesh="D3", synonyms=["verdant pyrexia"]),
        record("DOID:3", "late green fever", mesh="D3", synonyms=["verdant pyrexia"]),
    ],
    "mondo.json": [record("0001", "blue fever"), record("0002", "navy fever", ["0001"])],
    "hp.json": [
        record("HP:0000118", "Phenotypic abnormality"),
        record("HP:1", "Purple toes", ["HP:0000118"]),
        record("HP:2", "Mild"),
    ],
    "go.json": [
        record("GO:1", "wug cycle", namespace="biological_process"),
        record("GO:2", "wugase activity", namespace="molecular_function"),
    ],
    "chebi.json": [
        record("CHEBI:23888", "drug"),
        record("CHEBI:1", "EC 1.2.3.4 (wugase) inhibitor", ["CHEBI:23888"]),
        record("CHEBI:2", "zappanol", roles=["CHEBI:1"]),
        record("CHEBI:3", "inertane"),
    ],
}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    tables = {name: json.dumps(records, indent=1) for name, records in ONTOLOGIES.items()}
    tables["mesh_id_label_mappings.tsv"] = "".join("\t".join(row) + "\t\n" for row in MESH)
    tables |= dict.fromkeys(["mesh_mappings.tsv", "hgnc_entries.tsv", "drugbank_mappings.tsv"], "")
    tables["abbreviations.json"] = "{}"
    path = tmp_path_factory.mktemp("a café?") / "tiny.sqlite"
    compile_vocabulary(tables.__getitem__, path)
    return Vocabulary(path)


def test_one_idea_from_three_sources_has_its_mesh_id(tiny):
    names = ["blue fevers", "Azure fever", "cerulean pyrexia"]
    assert {tiny.find(name).id for name in names} == {"MESH:D2"}


def test_an_inverted_heading_gets_its_spoken_order(tiny):
    assert tiny.term("MESH:D2").name == "Blue Fever"
    assert tiny.find("binding wug") is None


def test_narrow_diseases_that_cite_one_descriptor_stay_apart(tiny):
    assert tiny.find("early green fever").id == "DOID:2"
    assert tiny.find("late green fever").id == "DOID:3"


def test_a_synonym_of_two_terms_finds_neither(tiny):
    assert tiny.find("verdant pyrexia") is None
    assert len(tiny.candidates("verdant pyrexia")) == 2


def test_an_abbreviation_is_only_a_candidate(tiny):
    assert tiny.find("BF") is None
    assert [term.id for term in tiny.candidates("BF")] == ["MESH:D2"]


def test_ancestors_run_on_from_one_source_into_another(tiny):
    assert tiny.ancestors("MONDO:0002") == {"MESH:D2", "MESH:D1"}
    assert "Green Fever" in [term.name for term in tiny.children("MESH:D1")]


def test_a_chemical_with_a_drug_role_is_a_drug_and_its_family_a_class(tiny):
    drug = tiny.find("zappanol")
    assert (drug.id, drug.kind) == ("MESH:D5", Kind.DRUG)
    assert [term.name for term in tiny.classes(drug.id)] == ["wugase inhibitor"]
    assert tiny.find("zappamycins").kind is Kind.DRUG_CLASS


def test_modifiers_activities_and_plain_chemicals_are_left_out(tiny):
    names = ["purple toe", "wug cycle", "mild", "wugase activity", "inertane"]
    assert [name for name in names if tiny.find(name)] == ["purple toe", "wug cycle"]
