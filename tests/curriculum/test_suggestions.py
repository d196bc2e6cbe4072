from uuid import uuid4

import numpy
import pytest

from journey_contracts.courses import ItemGist, Objective
from journey_contracts.frameworks import SHIPPED, shipped
from journey_curriculum.frameworks.editions import shipped_frameworks
from journey_curriculum.frameworks.patches import edition_patch
from journey_curriculum.plans.records import SloTag
from journey_curriculum.suggestions.framework_entries import (
    _examples,
    curricular_codes,
    descriptions,
)
from journey_curriculum.suggestions.llm_ranker import RankingReply, rank
from journey_curriculum.suggestions.objective_concepts import find_concepts, follow_merges
from journey_curriculum.suggestions.passage_sessions import place_passages
from journey_curriculum.teaching.schemas import KnownConcept, PassageWords
from journey_items.alignment import align
from journey_school.editions import CURRICULAR_ELEMENTS, MAPPED
from journey_terminology.prose.stems import stems
from tests.curriculum.plans import TEACHER, signed


async def unlike_everything(texts):
    return numpy.zeros((len(texts), 2), numpy.float32)


@pytest.mark.parametrize(
    ("objective", "named"),
    [
        ("Explain the treatment of heart failure.", {"Heart failure"}),
        ("Describe the heart, as well as anaemias.", {"Heart", "Anemia"}),
        ("Recognize AS on auscultation.", {"Aortic stenosis"}),
        ("Write a note.", set()),
    ],
)
async def test_an_objective_is_addressed_by_the_concepts_that_it_names(objective, named):
    taught = [KnownConcept(id=uuid4(), name=name) for name in ("Heart", "Heart failure", "Anemia")]
    taught.append(KnownConcept(id=uuid4(), name="Aortic stenosis", aliases=("AS",)))
    found = await find_concepts([objective], taught, unlike_everything, 0.5)
    names = {str(concept.id): concept.name for concept in taught}
    assert {names[tag.target] for tag in found[objective]} == named


def test_a_persons_tag_follows_a_merge_and_rests_while_its_concept_is_gone():
    kept, merged, gone = uuid4(), uuid4(), uuid4()
    concepts = {
        merged: KnownConcept(id=merged, name="A", merged_into=kept),
        gone: KnownConcept(id=gone, name="B", gone=True),
    }
    tags = [SloTag(target=str(key), stated=signed(TEACHER)) for key in (merged, gone)]
    followed = follow_merges([SloTag(target=str(kept), provider="builtin"), *tags], concepts)
    assert [(tag.target, tag.holds, tag.provider) for tag in followed] == [
        (str(kept), True, None),
        (str(gone), False, None),
    ]


def test_a_slide_goes_to_the_session_that_it_is_like_or_else_with_its_lecture():
    heart, kidney, lecture = uuid4(), uuid4(), uuid4()
    sessions = {heart: "Heart valves and murmurs", kidney: "Nephrons and diuretics"}
    slides = ["Welcome", "The mitral valve", "Heart murmurs", "Nephrons", "Loop diuretics"]
    passages = [
        PassageWords(id=uuid4(), document=lecture, kind="lecture", title="x", words=stems(text))
        for text in slides
    ]
    passages.append(PassageWords(id=uuid4(), document=uuid4(), kind="lecture", title="", words=[]))
    assert [session for _, session, _ in place_passages(passages, sessions)] == [heart] * 3 + [
        kidney
    ] * 2


async def test_claude_can_suggest_only_what_it_was_shown():
    async def ask(question):
        ranked = [{"candidate": 9, "confidence": 1}, {"candidate": 2, "confidence": 7}]
        return RankingReply(rankings=[{"statement": n, "ranked": ranked} for n in (1, 5)])

    ranked = await rank(ask, "model", ["one", "two"], {"a": "A", "b": "B"})
    assert [[(best.target, best.confidence) for best in row] for row in ranked] == [[("b", 1)], []]


def test_every_example_is_of_a_real_entry_and_no_objective_evidences_finance():
    frameworks = shipped_frameworks()
    assert [key for key in _examples() if key[1] not in frameworks[key[0]].targets] == []
    assert {code.split(".")[0] for code in descriptions(frameworks["lcme"])} == {"6", "7"}
    assert curricular_codes(frameworks["lcme"]) == CURRICULAR_ELEMENTS


@pytest.mark.parametrize("framework", SHIPPED)
def test_a_shipped_edition_names_its_source_and_its_edges_join_its_entries(framework):
    assert shipped(framework).source
    patch = edition_patch(shipped_frameworks()[framework])
    nodes = {node.ref for node in patch.nodes}
    assert len(nodes) == len(shipped(framework).entries)
    assert all({e.start, e.end} <= nodes for e in patch.edges if e.type != "ALIGNS_WITH")
    assert framework not in MAPPED or shipped_frameworks()[framework].targets


@pytest.mark.parametrize(
    ("stem", "key", "named"),
    [
        ("A 60-year-old man has type 2 diabetes. His eye hurts. What is next?", "Tonometry", []),
        ("A woman with type 2 diabetes has a painful eye; which test is next?", "Tonometry", []),
        ("Which test suits a patient with type 2 diabetes and a red eye?", "Tonometry", []),
        ("He has type 2 diabetes. Which drug acts in the liver?", "Metformin", ["Metformin"]),
        ("Type 2 diabetes is caused by what?", "Resistance", ["Type 2 diabetes"]),
    ],
)
async def test_a_questions_concept_is_what_it_tests_and_never_from_its_history(stem, key, named):
    taught = [KnownConcept(id=uuid4(), name=name) for name in ("Type 2 diabetes", "Metformin")]
    (alignment,) = await align([ItemGist(stem=stem, key=key)], [], taught, unlike_everything)
    assert [concept.name for concept in alignment.concepts] == named


@pytest.mark.parametrize(
    ("written_for", "preselected"), [(None, []), ("far", []), ("near", ["near"])]
)
async def test_only_the_objective_that_a_question_was_written_for_is_preselected(
    written_for, preselected
):
    async def embed(texts):
        return numpy.array([[0, 1] if "far" in text else [1, 0] for text in texts], numpy.float32)

    unset = dict.fromkeys(("code", "session", "week", "bloom"))
    ids = {text: uuid4() for text in ("near", "far")}
    objectives = [Objective(id=key, text=text, concepts=[], **unset) for text, key in ids.items()]
    gist = ItemGist(stem="Which enzyme?", key="Renin", objective=ids.get(written_for))
    (alignment,) = await align([gist], objectives, [], embed)
    assert [offered.text for offered in alignment.objectives if offered.fits] == preselected
    assert alignment.objectives[0].text == (written_for or "near")


def test_a_lecture_is_not_put_in_a_session_that_it_only_mentions():
    lecture = uuid4()
    slides = [f"Insulin and glucagon set the blood glucose {when}" for when in ("fed", "fasting")]
    slides = [*slides * 5, "Insulin also matters for the growth of a child's muscle and bone"]
    passages = [
        PassageWords(id=uuid4(), document=lecture, kind="lecture", title="x", words=stems(text))
        for text in slides
    ]
    assert list(place_passages(passages, {uuid4(): "Regulation of growth"})) == []


def test_a_session_takes_its_handout_and_its_deck_but_no_lecture_that_is_only_near_it():
    session = {uuid4(): "The thyroid gland"}
    texts = {
        "handout": "The thyroid gland makes thyroxine from iodine",
        "deck": "Thyroid gland: follicles, iodine and thyroxine",
        "neighbour": "Parathyroid hormone from a small gland raises calcium in bone and kidney",
    }
    passages = [
        PassageWords(id=uuid4(), document=uuid4(), kind="lecture", title=title, words=stems(text))
        for title, text in texts.items()
    ]
    placed = [passage.title for passage, _, _ in place_passages(passages, session)]
    assert placed == ["handout", "deck"]
