import pytest

from journey_contracts.base import derived_id
from journey_contracts.concepts import ConceptType, Coverage
from journey_contracts.documents import Chunk
from journey_extract.reading.builtin.reader import read_chunks


@pytest.fixture
def read(vocabulary):
    def read(*texts, heading="", emphasis=(), least=0.6):
        chunks = [
            Chunk(
                id=derived_id(number),
                position=number,
                text=text,
                heading=heading,
                emphasis=emphasis,
                tokens=1,
            )
            for number, text in enumerate(texts)
        ]
        return [each for each in read_chunks(chunks, vocabulary) if each.confidence >= least]

    return read


def taught(proposals):
    return [proposal.name for proposal in proposals if proposal.confidence >= 0.7]


def tags(proposal):
    return {tag.axis: tag.code for tag in proposal.tags}


def test_a_definition_is_proposed_with_its_term_type_tags_and_sentence(read):
    sentence = "Asthma is a chronic inflammation of the airways with reversible narrowing."
    [asthma] = read(f"Welcome back. {sentence} We continue tomorrow.")
    assert (asthma.term, asthma.type) == ("MESH:D001249", ConceptType.DISEASE)
    assert (asthma.coverage, asthma.quote) == (Coverage.DEFINITION, sentence)
    assert tags(asthma) == {"task": "MK_DISEASE"}
    assert asthma.confidence >= 0.85


def test_what_a_sentence_only_mentions_is_not_taught(read):
    proposals = read("Renin cleaves angiotensinogen, which the liver releases into the plasma.")
    assert [proposal.name for proposal in proposals] == ["Renin"]


@pytest.mark.parametrize(
    "text",
    [
        "Insulin, glucagon and cortisol",
        "Insulin is important.",
        "Insulin was discovered in Toronto by two young researchers.",
        "Insulin is secreted by which cells of the pancreas?",
        "Figure 3.1. Insulin lowers the concentration of glucose in plasma.",
        "Describe how insulin lowers plasma glucose.",
        "Insulin lowers plasma ______ after a large meal.",
        "The goal is a safe and friendly learning environment for everyone.",
        "Maria Lopez is a retired teacher who presents with cough. Lopez smokes cigars daily.",
    ],
)
def test_lists_questions_captions_history_and_everyday_talk_teach_nothing(read, text):
    assert taught(read(text)) == []


@pytest.mark.parametrize(
    "heading", ["Learning Objectives", "Unit 2 > Review Questions", "References"]
)
def test_nothing_is_taught_under_a_heading_of_objectives_questions_or_references(read, heading):
    sentence = "Insulin lowers the concentration of glucose in plasma."
    assert taught(read(sentence, heading="Hormones")) == ["Insulin"]
    assert read(sentence, heading=heading) == []


def test_an_abbreviation_counts_only_where_the_document_defines_it(read):
    use = "ADH increases water reabsorption in the collecting duct."
    assert read(use) == []
    [hormone] = read("The pituitary stores antidiuretic hormone (ADH).", use)[-1:]
    assert (hormone.name, hormone.term) == ("Antidiuretic hormone", "MESH:D014667")
    assert hormone.aliases == ("ADH",)


def test_a_defined_term_that_no_vocabulary_has_is_proposed_without_an_id(read):
    [preload] = read("Preload is the degree of stretch of the ventricle at the end of filling.")
    assert (preload.name, preload.term) == ("Preload", None)


def test_a_chunk_proposes_a_concept_once_by_its_best_sentence(read):
    definition = "Epinephrine is a catecholamine made by the chromaffin cells of the adrenal gland."
    [proposal] = read(f"Adrenaline raises the heart rate and dilates bronchi. {definition}")
    assert proposal.quote == definition


def test_a_later_chunk_shares_the_definition_but_quotes_itself(read):
    definition = "Gout is an arthritis caused by crystals of urate in a joint."
    use = "Gout is treated with colchicine during an acute attack."
    _, later = read(definition, use)
    assert (later.definition, later.quote) == (definition, use)
    assert later.coverage is Coverage.CLINICAL_APPLICATION


def test_fragments_titles_tables_and_notes_of_slides_all_teach(read):
    slide = """Inhibits the sodium pump of cardiac muscle
Furosemide: blocks NKCC2 in the thick ascending limb
Drug | Mechanism
Losartan | Blocks the angiotensin receptor on arterioles
Speaker notes:
Verapamil slows conduction through the atrioventricular node."""
    proposals = read(slide, heading="Digoxin")
    assert taught(proposals) == ["Digoxin", "Furosemide", "Losartan", "Verapamil"]
    assert {proposal.type for proposal in proposals} == {ConceptType.DRUG}


def test_a_description_before_a_name_is_not_part_of_it(read):
    proposals = read("The hormone glucagon raises plasma glucose during a long fast.")
    assert [(each.name, each.aliases) for each in proposals] == [("Glucagon", ())]


def test_a_shortened_genus_is_the_species_named_earlier(read):
    proposals = read(
        "Staphylococcus aureus is a coccus that grows in golden clusters.",
        "S. aureus produces coagulase and several membrane toxins.",
    )
    assert [proposal.term for proposal in proposals] == ["MESH:D013211"] * 2


def test_empty_and_foreign_text_gives_no_proposals(read):
    assert read() == read("", " | ", "心不全とは心臓の機能が低下した状態である。") == []


def test_a_term_that_is_only_named_is_listed_once_and_far_below_one_that_is_explained(read):
    found = read("Renin cleaves angiotensinogen in plasma.", "Assay angiotensinogen too.", least=0)
    (named,) = [each.confidence for each in found if each.name == "Angiotensinogen"]
    assert named < 0.5
    assert taught(found) == ["Renin"]


@pytest.mark.parametrize(
    "sentence",
    [
        "Overloaded tubules begin a wasteful cycle known as tubular churn that drains the cell.",
        "Later the cells swell (an early sign called tubular churn) and then they slowly die.",
    ],
)
def test_a_term_that_no_vocabulary_has_is_taught_by_the_sentence_that_coins_it(read, sentence):
    (found,) = [each for each in read(sentence) if each.name == "Tubular churn"]
    assert (found.term, found.quote.rstrip(".")) == (None, sentence.rstrip("."))
    assert found.confidence >= 0.7


@pytest.mark.parametrize("sign", [{"emphasis": ("tubular churn",)}, {"heading": "Tubular Churn"}])
def test_emphasis_or_a_heading_makes_a_phrase_a_term_for_a_person_to_judge(read, sign):
    sentence = "After a long day of work we often see tubular churn in the outer cortex."
    assert "Tubular churn" not in [each.name for each in read(sentence, least=0)]
    (found,) = [each for each in read(sentence, least=0, **sign) if each.name == "Tubular churn"]
    assert found.confidence < 0.7


def test_the_italics_of_a_reference_are_no_term(read):
    reference = "Sample A (2020) gave the first account of it in Tubular Research Letters."
    assert read(reference, emphasis=("Tubular Research Letters",), least=0) == []
