import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from journey_contracts.base import derived_id
from journey_contracts.concepts import ConceptType, Coverage
from journey_contracts.documents import Chunk
from journey_extract.reading.builtin.relations.reader import stated_relations
from journey_extract.reading.proposal import Proposal
from journey_terminology.prose.english import word_set


def chunk(text, heading=""):
    return Chunk(id=derived_id(text), position=0, text=text, heading=heading, tokens=1)


@pytest.fixture
def stated(vocabulary):
    def stated(*lines, heading=""):
        passage = chunk("\n".join(lines), heading)
        relations = stated_relations([passage], [], vocabulary)
        assert all(each.quote in passage.text for each in relations)
        return {f"{each.start.name} {each.type} {each.end.name}".lower() for each in relations}

    return stated


@pytest.mark.parametrize(
    ("sentence", "relation"),
    [
        ("Allopurinol inhibits xanthine oxidase.", "allopurinol targets xanthine oxidase"),
        ("Thrombin is directly inhibited by dabigatran.", "dabigatran targets thrombin"),
        ("Dabigatran is a direct thrombin inhibitor.", "dabigatran targets thrombin"),
        ("Apixaban prevents clots by blocking factor Xa.", "apixaban targets factor xa"),
        ("Apixaban is an anticoagulant that binds to factor Xa.", "apixaban targets factor xa"),
        ("Captopril inhibits ACE.", "captopril targets angiotensin-converting enzyme"),
        ("Cirrhosis often leads to ascites.", "cirrhosis causes ascites"),
        ("Ascites usually results from cirrhosis.", "cirrhosis causes ascites"),
        ("Cirrhosis is the most common cause of ascites.", "cirrhosis causes ascites"),
        ("Cough is a common side effect of captopril.", "captopril causes cough"),
        ("Captopril, an old drug, lowers pressure and may cause cough.", "captopril causes cough"),
        ("Propranolol is contraindicated in severe asthma.", "asthma contraindicates propranolol"),
        ("Asthma is a contraindication to propranolol.", "asthma contraindicates propranolol"),
        ("Avoid propranolol in patients with asthma.", "asthma contraindicates propranolol"),
        ("Warfarin must not be given to pregnant women.", "pregnancy contraindicates warfarin"),
    ],
)
def test_a_relation_points_the_same_way_however_it_is_worded(stated, sentence, relation):
    assert stated(sentence) == {relation}


def test_each_subject_of_a_list_is_joined_to_each_object(stated):
    assert stated("Morphine and codeine can cause nausea, odd dreams, and constipation.") == {
        f"{drug} causes {effect}"
        for drug in ("morphine", "codeine")
        for effect in ("nausea", "constipation")
    }


@pytest.mark.parametrize(
    "text",
    [
        "Losartan does not cause cough.",
        "Losartan doesn’t cause cough.",
        "Losartan rarely causes cough.",
        "Neither losartan nor valsartan causes cough.",
        "Losartan might cause cough.",
        "It is a myth that losartan causes cough.",
        "Does losartan cause cough?",
        "Explain how captopril causes cough.",
        "Which is true?\nLosartan causes cough\nHeparin causes hypoglycemia",
        "A. Losartan causes cough.",
        "Atenolol is not contraindicated in gout.",
        "Insulin deficiency causes hyperglycemia.",
        "Withdrawal of clonidine causes hypertension.",
        "Morphine causes a reduction in pain and fever.",
        "Morphine causes less nausea and vomiting.",
        "Aspirin treats infections that cause fever.",
        "Atenolol inhibits the release of renin and thrombin.",
        "Antithrombin III inhibits thrombin.",
        "Morphine inhibits breathing.",
        "Gout is a risk in infections caused by Escherichia coli.",
    ],
)
def test_what_is_denied_doubted_asked_or_about_something_else_gives_no_edge(stated, text):
    assert stated(text) == set()


def test_a_list_ends_where_the_next_clause_or_a_denial_begins(stated):
    text = "Captopril causes cough but not gout. Digoxin causes nausea, and fever is no guide."
    assert stated(text) == {"captopril causes cough", "digoxin causes nausea"}


def test_a_pronoun_stands_for_the_last_subject_and_the_quote_shows_both(vocabulary):
    text = "Captopril lowers blood pressure. It may cause cough."
    [relation] = stated_relations([chunk(text, "Losartan")], [], vocabulary)
    assert (relation.start.name, relation.quote, relation.confidence) == ("Captopril", text, 0.75)


def test_labelled_bullets_are_about_the_drug_in_the_title(stated):
    bullets = ["MOA: inhibits factor Xa", "Uses: atrial fibrillation", "Side effects", "Nausea"]
    bullets += ["Interactions", "Rifampin", "Contraindications: cirrhosis"]
    assert stated(*bullets, heading="Anticoagulants > Apixaban") == {
        "apixaban targets factor xa",
        "apixaban causes nausea",
        "cirrhosis contraindicates apixaban",
    }


def test_a_drug_that_opens_a_line_takes_over_from_the_title(stated):
    bullets = ["Furosemide", "Adverse effects: gout", "Zorvexamide: new", "Adverse effects: fever"]
    assert stated(*bullets, heading="Diuretics") == {"furosemide causes gout"}


def test_under_a_disease_its_causes_lead_to_it_and_its_complications_from_it(stated):
    assert stated("Causes: gallstones", "Complications: sepsis", heading="Pancreatitis") == {
        "gallstones causes pancreatitis",
        "pancreatitis causes sepsis",
    }


def test_a_table_row_is_read_by_its_headers(stated):
    header = "Condition | Drug | Mechanism | Side effects | Contraindications"
    row = "Gout | Allopurinol | Xanthine oxidase inhibitor | Nausea | Cirrhosis"
    assert stated(header, row) == {
        "allopurinol targets xanthine oxidase",
        "allopurinol causes nausea",
        "cirrhosis contraindicates allopurinol",
    }


def test_a_table_may_have_a_drug_to_each_column(stated):
    assert stated("Feature | Furosemide | Captopril", "Side effects | Gout | Cough") == {
        "furosemide causes gout",
        "captopril causes cough",
    }


def test_an_end_that_the_document_teaches_keeps_its_name_and_type(vocabulary):
    passage = chunk("ZVX causes cough.")
    named = {"name": "Zorvexamide", "aliases": ("ZVX",), "term": None, "type": ConceptType.DRUG}
    taught = Proposal(
        **named, chunk=passage.id, definition="", confidence=1, coverage=Coverage.EXAMPLE, quote=""
    )
    [relation] = stated_relations([passage], [taught], vocabulary)
    assert dict(relation.start) == named
    assert relation.end.term == "MESH:D003371"


PIECES = sorted(word_set("aspirin gout causes caused by is it and , : | . ? ( ) avoid in that"))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "\n", "Side effects"]), max_size=14))
def test_any_jumble_of_cues_is_read_and_quoted_letter_for_letter(vocabulary, pieces):
    text = " ".join(pieces)
    for relation in stated_relations([chunk(text, "Aspirin")], [], vocabulary):
        assert relation.quote in text
        assert relation.start != relation.end
