import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from journey_terminology.prose.abbreviations import defined_abbreviations, with_long_forms
from journey_terminology.prose.passages import statements
from journey_terminology.prose.statement import Form
from journey_text.sentences import sentences


@pytest.fixture
def read(vocabulary):
    def read(text, heading=""):
        found = statements(text, heading, vocabulary)
        return [(each.subject, each.form, each.body) for each in found if not each.contextual]

    return read


def test_an_abbreviation_or_a_species_does_not_end_a_sentence():
    line = "Rods, e.g. E. coli, grow fast (Lee et al. 2020). cAMP rises by 0.5 units. Done."
    assert [sentence.split()[0] for sentence in sentences(line)] == ["Rods,", "cAMP", "Done."]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Renin is a renal enzyme (Figure 2).", ("Renin", Form.DEFINITION, "a renal enzyme")),
        ("However, beta cells release insulin.", ("beta cells", Form.PREDICATE, "release insulin")),
        ("Insulin stores are depleted.", ("Insulin stores", Form.PREDICATE, "are depleted")),
        ("The hollow space is called the lumen.", ("lumen", Form.DEFINITION, "The hollow space")),
        ("Afterload refers to wall stress.", ("Afterload", Form.DEFINITION, "wall stress")),
        ("Furosemide: blocks NKCC2", ("Furosemide", Form.PREDICATE, "blocks NKCC2")),
        ("Akt — Activated by insulin", ("Akt", Form.PREDICATE, "is activated by insulin")),
        ("Gout: urate crystals in a joint", ("Gout", Form.NOTE, "urate crystals in a joint")),
    ],
)
def test_a_sentence_or_fragment_gives_its_subject_and_what_is_said(read, text, expected):
    assert read(text) == [expected]


def test_it_stands_for_the_last_subject_and_the_quote_shows_both(vocabulary):
    text = "Ghrelin is a gastric hormone. It stimulates hunger."
    last = statements(text, "", vocabulary)[-1]
    assert (last.subject, last.body, last.quote) == ("Ghrelin", "stimulates hunger", text)


def test_it_is_not_guessed_at_after_a_sentence_about_two_things(read):
    found = read("Insulin lowers glucose, whereas glucagon raises glucose. It acts on the liver.")
    assert [body for _, _, body in found] == ["lowers glucose"]


def test_bullets_are_about_the_title_unless_they_have_a_subject(read):
    text = "Mechanism: Inhibits the sodium pump\nSlows conduction\nHypokalemia increases toxicity"
    assert [subject for subject, _, _ in read(text, "Digoxin")] == [
        "Digoxin",
        "Digoxin",
        "Hypokalemia",
    ]


def test_in_a_table_row_the_hormone_acts_and_not_its_gland(read):
    table = "Gland | Hormone | Effect\nThyroid | Calcitonin | Reduces calcium\n"
    table += "Pineal gland | Melatonin | Regulates sleep"
    assert [subject for subject, _, _ in read(table)] == ["Calcitonin", "Melatonin"]


def test_a_shared_cell_is_made_to_agree_with_each_drug(read):
    table = "Drug | Mechanism\nNystatin | Bind ergosterol and create pores"
    assert read(table) == [("Nystatin", Form.PREDICATE, "binds ergosterol and creates pores")]


def test_a_condition_is_remembered_so_that_the_rest_is_not_quoted_alone(vocabulary):
    [statement] = statements("At high doses, dopamine constricts arterioles.", "", vocabulary)
    assert statement.contextual


def test_paragraphs_after_a_list_of_objectives_still_count(read):
    text = "Renin is covered first\nBlood moves. It is pumped. Systole is the phase of ejection."
    assert [subject for subject, _, _ in read(text, "Learning Objectives")] == ["Systole"]


def test_abbreviations_are_learnt_in_either_order_and_spelt_out():
    defined = defined_abbreviations(["The heart rate (HR) and GFR (glomerular filtration rate)."])
    assert defined == {"HR": "heart rate", "GFR": "glomerular filtration rate"}
    assert with_long_forms("raises HR and BP", defined) == "raises heart rate (HR) and BP"


PIECES = ["Renin", "It", "is", "called", "a", "The", "blocks", ":", "|", "—", "(", ")", ",", "."]


@settings(deadline=None, max_examples=300, derandomize=True, database=None)
@example(words=["is", ","])
@given(words=st.lists(st.sampled_from([*PIECES, "\n", "and", "which", "心", "(AV)", "[1]"])))
def test_every_quote_is_in_the_text_however_garbled(vocabulary, words):
    text = " ".join(words)
    assert all(each.quote in text for each in statements(text, "Renin", vocabulary))
