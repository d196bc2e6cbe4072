"""Which concepts a whole document is about, and which names are no concept at all."""

import numpy
import pytest

from journey_contracts.base import derived_id
from journey_contracts.documents import Chunk, DocumentKind
from journey_extract.main_concepts.ranking import Ranking
from journey_extract.reading.builtin.reader import read_chunks
from journey_extract.reading.proposal import Proposal
from journey_extract.reading.variants import tidied
from journey_terminology.kinds import Kind


def chunks_of(*sections, **fields):
    return [
        Chunk(id=derived_id(at), position=at, heading=heading, text=text, tokens=1, **fields)
        for at, (heading, text) in enumerate(sections)
    ]


def proposed(name, chunk, confidence=0.9):
    return Proposal(
        chunk=chunk.id,
        name=name,
        type="Other",
        definition=chunk.text,
        confidence=confidence,
        coverage="definition",
        quote=chunk.text,
    )


def ranking_of(proposals, chunks, vocabulary, kind=DocumentKind.LECTURE):
    concepts = {}
    for proposal in sorted(proposals, key=lambda proposal: -proposal.confidence):
        concepts.setdefault(proposal.name, []).append(proposal)
    return Ranking(concepts, chunks, kind, vocabulary)


def main_names(ranking, vectors=None):
    return [name for name, place in ranking.places(vectors).items() if place.is_main]


def vectors_of(ranking, alike):
    """All at right angles, but for each text that is given with another and their cosine."""
    vectors = numpy.eye(len(ranking.texts))
    for text, other, cosine in alike:
        row = ranking.texts.index(text)
        vectors[row, row] = (1 - cosine**2) ** 0.5
        vectors[row, ranking.texts.index(other)] = cosine
    return vectors


@pytest.fixture(scope="module")
def diseases(vocabulary):
    names = (term.name for term in vocabulary.best_known(Kind.DISEASE))
    return [name for name in names if name.isalpha() and name.endswith(("itis", "osis"))][:60]


def test_what_the_lecture_dwells_on_outranks_what_one_sentence_defines(vocabulary):
    chunks = chunks_of(
        ("Learning objectives", "Explain how the cell regulates phosphofructokinase."),
        ("Control", "ATP inhibits phosphofructokinase, and so does citrate in a fed cell."),
        ("Control", "A fall in energy relieves phosphofructokinase. We assay phosphofructokinase."),
        ("An aside", "Gout is an arthritis caused by crystals of urate in a joint."),
    )
    ranking = ranking_of(read_chunks(chunks, vocabulary), chunks, vocabulary)
    assert main_names(ranking) == ["Phosphofructokinase", "Gout"]


def test_a_short_note_is_not_filled_up_with_what_it_mentions(vocabulary):
    chunks = chunks_of(("", "Renin cleaves angiotensinogen, which hepatocytes make."))
    ranking = ranking_of(read_chunks(chunks, vocabulary), chunks, vocabulary)
    assert main_names(ranking) == ["Renin"]
    assert len(ranking.places(None)) == 3
    assert ranking.texts == []


@pytest.mark.parametrize(("kind", "most"), [("lecture", 25), ("textbook", 48)])
def test_a_lecture_has_25_main_concepts_and_a_book_more_by_its_length(
    vocabulary, diseases, kind, most
):
    chunks = chunks_of(*((name, name + " lasts" * 199) for name in diseases))
    proposals = list(map(proposed, diseases, chunks))
    assert len(main_names(ranking_of(proposals, chunks, vocabulary, DocumentKind(kind)))) == most


def test_among_equals_those_nearest_in_meaning_to_an_objective_are_main(vocabulary, diseases):
    aim = "Describe the diseases of the second half."
    chunks = chunks_of(("Objectives", aim), *(("Cases", f"{name} hurts.") for name in diseases))
    ranking = ranking_of(map(proposed, diseases, chunks[1:]), chunks, vocabulary)
    near = sorted(diseases)[-25:]
    vectors = vectors_of(ranking, [(name, aim, 0.6) for name in near])
    assert set(main_names(ranking, vectors)) == set(near) != set(main_names(ranking))


@pytest.mark.parametrize(
    ("better", "lesser", "cosine", "has_a_place"),
    [
        ("Portal venous shunt", "Venous shunt", 0.8, False),
        ("Antifungal resistance", "Antimycotic resistance", 0.95, False),
        ("Treatment of venous shunt", "Venous shunt", 0.8, True),
        ("Left venous shunt", "Right venous shunt", 0.95, True),
    ],
)
def test_a_variant_of_a_better_name_gives_its_place_to_another_idea(
    vocabulary, diseases, better, lesser, cosine, has_a_place
):
    texts = (f"{better} hurts. " * 9, f"{lesser} hurts. " * 5, *(f"{n} hurts." for n in diseases))
    chunks = chunks_of(*(("Cases", text) for text in texts))
    ranking = ranking_of(map(proposed, (better, lesser, *diseases), chunks), chunks, vocabulary)
    main = main_names(ranking, vectors_of(ranking, [(lesser, better, cosine)]))
    assert (main[0], lesser in main, len(main)) == (better, has_a_place, 25)


@pytest.mark.parametrize(
    ("heading", "text", "reader", "is_main"),
    [
        ("Tumors", "Zollinger-Ellison syndrome (gastrinoma)", None, True),
        ("Take-home messages", "Think of Zollinger-Ellison syndrome in these.", None, True),
        ("Tumors", "Think of Zollinger-Ellison syndrome in these.", None, False),
        ("Tumors", "Zollinger-Ellison syndrome", "tesseract", False),
    ],
)
def test_a_bullet_of_its_own_or_the_summary_lifts_a_name_and_a_diagrams_label_does_not(
    vocabulary, diseases, heading, text, reader, is_main
):
    chunks = chunks_of(*(("Cases", f"{name} hurts.") for name in diseases), (heading, text))
    chunks[-1] = chunks[-1].model_copy(update={"transcribed_by": reader})
    name = "Zollinger-Ellison syndrome"
    ranking = ranking_of(map(proposed, (*diseases, name), chunks), chunks, vocabulary)
    assert (name in main_names(ranking)) == is_main


def test_an_enzyme_that_no_title_or_objective_names_is_main_if_a_section_dwells_on_it(
    vocabulary, diseases
):
    control = """The committed step belongs to phosphofructokinase (PFK).
A fed cell holds PFK back with citrate, and a tired one spurs PFK on with AMP."""
    asides = (("Cases", f"Few of our patients have ever had {name.lower()}.") for name in diseases)
    chunks = chunks_of(("Control of glycolysis", control), *asides)
    ranking = ranking_of(read_chunks(chunks, vocabulary), chunks, vocabulary)
    assert "Phosphofructokinase" in main_names(ranking)[:2]


def test_a_phrase_that_ends_in_a_verbs_form_is_whole_and_code_gives_none(vocabulary):
    code = "fit <- optimx(par = start, fn = loss_%d)"
    chunks = chunks_of(
        ("", "We turn to leptin signaling. Obesity blunts leptin signaling."),
        ("", "\n".join(code % number for number in range(3))),
    )
    names = {proposal.name for proposal in read_chunks(chunks, vocabulary)}
    assert "Leptin signaling" in names
    assert "Optimx" not in names


def test_titles_bullets_and_abbreviations_give_concepts_that_no_sentence_defines(vocabulary):
    chunks = chunks_of(
        ("Negative and Positive Feedback", "Most loops use feedback to hold a level steady."),
        ("Designs", "First: Case-control study"),
        ("Growth", "The pituitary stores growth hormone.\nGH stimulates the liver to make IGF-1."),
    )
    proposals = read_chunks(chunks, vocabulary)
    assert set(main_names(ranking_of(proposals, chunks, vocabulary))) >= {
        *("Negative feedback", "Positive feedback", "Case-control study", "Growth hormone")
    }
    assert any("GH" in proposal.aliases for proposal in proposals)


@pytest.mark.parametrize(
    ("name", "is_kept"),
    [
        *[("Reaction 10", False), ("Step 3 of glycolysis", False), ("Stevens 2007", False)],
        *[("Okafor et al", False), ("Sierra Leone", False), ("Amara Okafor", False)],
        *[("Sympathetic =s===p activity", False), ("Aquaporin 2", True), ("Type 2 error", True)],
        *[("Renin regulates salt balance", False), ("Kinins mediate pain responses", False)],
        *[("Insulin glucagon", False), ("Insulin signal transduction", True)],
        *[("American Heart Association", False), ("Thryroid storm", False)],
        *[("Inhibit renin release", False), ("Stroke volume reserve", True)],
        *[("Starling forces", True), ("Space of Disse", True), ("Odds Ratio", True)],
    ],
)
def test_labels_citations_people_places_and_noise_are_left_out(vocabulary, name, is_kept):
    chunks = chunks_of(("", f"We now turn to {name} and to what fills that space."))
    assert bool(tidied([proposed(name, chunks[0])], chunks, vocabulary)) == is_kept


def test_of_words_read_from_a_picture_only_known_ones_count(vocabulary):
    chunks = chunks_of(("", "Aldosterone\nVasocnstrctn rate"), transcribed_by="tesseract")
    proposals = [proposed(name, chunks[0]) for name in ("Aldosterone", "Vasocnstrctn rate")]
    assert tidied(proposals, chunks, vocabulary) == proposals[:1]


def test_an_eponym_and_an_abbreviated_name_are_the_concept_that_they_stand_for(vocabulary):
    chunks = chunks_of(
        ("", "The TCA cycle oxidizes acetyl groups to carbon dioxide."),
        ("", "Kreb's cycle produces most of the reduced coenzymes of a cell."),
        ("", "Pyruvate then enters a pathway that students know as Krebs, in the matrix."),
        ("", "Fats also feed Krebs. Amino acids feed Krebs. Each turn of Krebs yields energy."),
    )
    cycles = [
        proposal
        for proposal in read_chunks(chunks, vocabulary)
        if "kreb" in proposal.name.lower() or "TCA" in proposal.name
    ]
    assert {proposal.term for proposal in cycles} == {"MESH:D002952"}
    assert {proposal.chunk for proposal in cycles} >= {chunks[n].id for n in (0, 1, 3)}
