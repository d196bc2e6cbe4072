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
    vectors = numpy.array([(1, 0) if text in (aim, *near) else (0, 1) for text in ranking.texts])
    assert set(main_names(ranking, vectors)) == set(near) != set(main_names(ranking))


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
