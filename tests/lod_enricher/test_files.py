"""Loading and looking up through the commands. The vocabularies here are made up."""

import gzip
import json

import pytest

from journey_cli.errors import CommandFailed
from journey_lod_enricher import commands
from tests.shared_data import shared_file

OBO = """format-version: 1.2

[Term]
id: XO:1
name: Zebra ailment ! a comment
def: "An ailment with \\"stripes\\"." [url:x]
synonym: "Stripy sickness" EXACT []
synonym: "Ungulate trouble" BROAD []
xref: UMLS_CUI:C9000010 {source="x"}

[Term]
id: XO:2
name: Withdrawn ailment
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""
MESH = """<?xml version="1.0"?>
<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D999999</DescriptorUI>
<DescriptorName><String>Zebra ailment</String></DescriptorName>
<TreeNumberList><TreeNumber>C01.1</TreeNumber></TreeNumberList>
<ConceptList><Concept PreferredConceptYN="Y"><ScopeNote>An ailment.</ScopeNote>
<TermList><Term><String>Stripy sickness</String></Term></TermList></Concept>
<Concept PreferredConceptYN="N"><TermList><Term><String>Ungulate trouble</String></Term></TermList>
</Concept></ConceptList></DescriptorRecord></DescriptorRecordSet>
"""


def atom(cui, status, source, code, text, suppressed="N"):
    return f"{cui}|ENG|{status}|L1|PF|S1|Y|A1||||{source}|PT|{code}|{text}|0|{suppressed}||\n"


RRF = (
    atom("C9000010", "S", "MSH", "D999999", "Stripy sickness")
    + atom("C9000010", "P", "SNOMEDCT_US", "9010", "Zebra ailment")
    + atom("C9000011", "P", "MSH", "D999998", "Withdrawn ailment", "O")
    + atom("C9000012", "P", "MSH", "D004077", "Digoxin")
)
DRUGBANK = "DrugBank ID,Common name,Synonyms\nDB99999,Zébrazole,Stripase | Zebrol\n"
DRUGCENTRAL = """DRUG_ID\tDRUG_NAME\tID_TYPE\tIDENTIFIER
1\t"zebrazole"\t"DRUGBANK_ID"\t"DB99999"
1\t"zebrazole"\t"RXNORM"\t"9099"
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.setenv("JOURNEY_VOCABULARY_FOLDER", str(tmp_path / "loaded"))
    monkeypatch.delenv("JOURNEY_UMLS_API_KEY", raising=False)

    def load_file(content, name="file"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        commands.load(tmp_path / name)

    return load_file


@pytest.fixture
def look_up(capfdbinary):
    def looked_up(*terms):
        capfdbinary.readouterr()
        commands.lookup(*terms, json=True)
        return json.loads(capfdbinary.readouterr().out)

    return looked_up


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        (OBO, {"XO": "1", "UMLS": "C9000010"}),
        (gzip.compress(OBO.replace("\n", "\r\n").encode()), {"XO": "1", "UMLS": "C9000010"}),
        (MESH, {"MESH": "D999999"}),
        (RRF, {"MESH": "D999999", "SNOMEDCT": "9010", "UMLS": "C9000010"}),
    ],
    ids=["obo", "obo.gz", "mesh", "rrf"],
)
def test_a_loaded_files_terms_are_found_by_their_exact_names(load, look_up, content, ids):
    load(content)
    found, loose, withdrawn = look_up("stripy sickness", "ungulate trouble", "withdrawn ailment")
    assert (found["status"], found["name"], found["ids"]) == ("verified", "Zebra ailment", ids)
    assert (loose["status"] != "verified", withdrawn["status"]) == (True, "unmappable")


def test_a_file_adds_codes_to_a_term_and_leaves_its_identity(load, look_up):
    (before,) = look_up("digoxin")
    load(RRF)
    (after,) = look_up("digoxin")
    assert after["ids"] == before["ids"] | {"UMLS": "C9000012"}
    assert after["candidates"][0]["id"] == before["candidates"][0]["id"] == "MESH:D004077"
    commands.unload("file")
    assert look_up("digoxin") == [before]


@pytest.mark.parametrize(
    "table",
    [
        DRUGBANK.encode("utf-16"),
        ("Downloaded in 2026\n\n" + DRUGBANK.replace(",", ";")).encode("cp1252"),
        DRUGBANK.replace("Common name", "COMMON NAME").replace("\n", "\r").encode("utf-8-sig"),
    ],
    ids=["utf-16", "title", "case"],
)
def test_tables_join_on_their_codes_however_they_were_saved(load, look_up, table):
    load(table, "drugbank.csv")
    load(DRUGCENTRAL, "drugcentral.tsv")
    for found in look_up("zebrol", "zebrazole"):
        assert found["ids"] == {"DRUGBANK": "DB99999", "RXNORM": "9099"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("Dear reader", "none of these"),
        (gzip.compress(OBO.encode())[:-20], "cut short"),
        (MESH[:-30], "broken at line"),
        (RRF + RRF, "not sorted"),
        (DRUGBANK.splitlines()[0], "no terms"),
    ],
    ids=lambda value: value if len(value) < 16 else "",
)
def test_a_bad_file_is_refused_and_the_last_of_its_name_stays(load, look_up, content, cause):
    load(OBO)
    with pytest.raises(CommandFailed, match=cause):
        load(content)
    assert look_up("zebra ailment")[0]["status"] == "verified"


def test_the_published_files_give_the_reference_identifiers(load, look_up):
    files = "drugbank-vocabulary.csv", "drugcentral-identifiers.tsv", "sider-side-effect-terms.tsv"
    commands.load(*(shared_file(f"vocabulary/{name}.gz") for name in (*files, "hp.obo")))
    infarction = {"UMLS": "C0027051", "MESH": "D009203", "DOID": "DOID:5844", "ICD10CM": "I21"}
    wanted = {
        **dict.fromkeys(["myocardial infarction", "heart attack", "MI"], infarction),
        "atherosclerosis": {"UMLS": "C0004153", "MESH": "D050197", "SNOMEDCT": "155414001"},
        "hypertension": {"UMLS": "C0020538", "MESH": "D006973", "SNOMEDCT": "38341003"},
        "lisinopril": {"UMLS": "C0065374", "DRUGBANK": "DB00722", "RXNORM": "29046"},
        "cough": {"UMLS": "C0010200"},
        "dry cough": {"UMLS": "C0850149"},
        "angioedema": {"UMLS": "C0002994"},
    }
    for found in look_up(*wanted):
        given = {*found["ids"].items()}
        given |= {(it, code) for it, codes in found["other_ids"].items() for code in codes}
        assert wanted[found["term"]].items() <= given, found["term"]
        assert found["ids"]["UMLS"] == wanted[found["term"]]["UMLS"]


def test_a_table_that_is_not_utf_8_shows_how_it_was_read(load, capfd):
    load(DRUGBANK.encode("cp1252"), "drugbank.csv")
    assert 'That gave "Zébrazole".' in capfd.readouterr().err
