"""The tagger on concepts, with the real model and vocabulary, and which tags reach the graph."""

from datetime import UTC, datetime
from uuid import uuid4

import pytest

from journey_contracts.usmle import CELL_AXES, OUTLINE, UsmleTag
from journey_extract.concepts.concept import Concept, Stated
from journey_extract.concepts.links import PassageLink
from journey_extract.concepts.usmle_tags import TagVerdict, tag_edges, tag_tasks
from journey_extract.settings import ExtractSettings
from journey_extract.tagging.clues import completed, concept_clues
from journey_terminology.starter import starter_vocabulary
from journey_terminology.usmle.meaning import EXAMPLES, MeaningModel
from journey_terminology.usmle.tagger import tag_all
from journey_text.minilm import Encoder

SETTINGS = ExtractSettings.model_construct()
TEACHER = uuid4()


@pytest.fixture(scope="module")
def tagged():
    model = MeaningModel(Encoder())
    vocabulary = starter_vocabulary()

    async def score(texts):
        return list(map(model.scores, texts))

    async def tags_of(name, passage="", lecture="", course=""):
        (found,) = await tag_all([concept_clues(name, passage, lecture, course)], score, vocabulary)
        return {tag.axis: tag for tag in completed((), found, vocabulary.find(name))}

    yield tags_of
    vocabulary.close()


def codes(tags):
    return {axis: tag.code for axis, tag in tags.items()}


def test_every_system_and_discipline_has_examples():
    assert [set(axis) for axis in EXAMPLES] == [set(OUTLINE[axis]) for axis in CELL_AXES]


async def test_a_disease_has_a_topic_and_what_is_normal_has_none(tagged):
    asthma = await tagged("Asthma", "Asthma is a chronic inflammation of the airways.")
    insulin = await tagged("Insulin", "Insulin is a peptide hormone that lowers blood glucose.")
    assert codes(asthma) == {"system": "RSP", "discipline": "PATH", "topic": "RSP.OBSTR"}
    assert codes(insulin) == {"system": "END", "discipline": "PHYS"}


@pytest.mark.parametrize(
    ("lecture", "system"),
    [
        ("Week 3: Alveolus, Surfactant, Tidal volume, Diaphragm", "RSP"),
        ("Week 4: Aorta, Stroke volume, Pulse pressure, Arteriole", "CV"),
    ],
)
async def test_a_term_of_several_systems_takes_that_of_its_lecture(tagged, lecture, system):
    passage = "Compliance is the change in volume for a change in pressure."
    tags = await tagged("Compliance", passage, lecture)
    assert codes(tags) == {"system": system, "discipline": "PHYS"}


async def test_a_system_taken_from_the_lecture_is_less_sure_than_one_from_the_term(tagged):
    lecture = "Week 4: Myocardium, Pericardium, Aortic valve, Wall tension"
    valve = await tagged("Aortic valve", "The aortic valve prevents backflow.", lecture)
    tension = await tagged("Wall tension", "Wall tension rises with the radius.", lecture)
    assert valve["system"].code == tension["system"].code == "CV"
    assert tension["system"].confidence < valve["system"].confidence


async def test_a_general_principle_is_multisystem(tagged):
    passage = "Hexokinase phosphorylates glucose."
    tags = await tagged("Hexokinase", passage, "Glycolysis: Pyruvate, ATP", "Metabolism")
    assert codes(tags) == {"system": "MUL", "discipline": "BIOC"}


def tag(axis, code, confidence, provider=None):
    return UsmleTag(axis=axis, code=code, confidence=confidence, provider=provider)


def test_the_tagger_fills_only_the_axes_that_have_no_tag():
    given = tag("system", "REN", 0.9)
    found = (tag("system", "CV", 0.9, "builtin"), tag("discipline", "PHAR", 0.9, "builtin"))
    assert set(completed([given], found, None)) == {given, found[1]}


def taught(tags, verdict=None):
    named = {"name": "Digoxin", "type": "Drug", "definition": "", "tags": tags}
    key = uuid4()
    concept = Concept(
        **named,
        **dict.fromkeys(("stated_by", "merged_into", "merged_by")),
        **{"id": key, "canonical": key, "live": True, "created_at": datetime.now(UTC)},
        stated=Stated(),
    )
    link = PassageLink(
        **named,
        **dict.fromkeys(("chunk", "proposed", "concept", "document", "course"), key),
        **dict.fromkeys(("title", "document_title", "quote", "heading"), "Digoxin"),
        **{"confidence": 0.9, "coverage": "definition", "position": 0, "provider": "a-model"},
        verdict=verdict,
    )
    return concept, link


def written(concept, link, decided=None):
    return {edge.end.id: edge.properties for edge in tag_edges(concept, link, decided, SETTINGS)}


def test_the_taggers_doubts_make_no_task_and_are_written_once_the_concept_is_confirmed():
    tags = [tag("system", "CV", 0.3, "builtin")]
    assert (written(*taught(tags)), tag_tasks(*taught(tags), SETTINGS)) == ({}, [])
    assert written(*taught(tags, "approve")) == {
        "CV": {"provider": "builtin", "confidence": 0.3, "flagged": True}
    }


def test_a_doubtful_tag_that_is_added_later_leaves_the_readers_tag_as_it_was():
    sure = tag("system", "CV", 0.9)
    before = written(*taught([sure]))

    assert list(before) == ["CV"]
    assert written(*taught([sure, tag("discipline", "PHAR", 0.3, "builtin")])) == before


@pytest.mark.parametrize("verdict", ["approve", "reject"])
def test_a_decision_on_a_readers_doubtful_tag_outlasts_a_tag_that_is_added_later(verdict):
    doubtful = tag("system", "CV", 0.3)
    (task,) = tag_tasks(*taught([doubtful]), SETTINGS)
    decided = TagVerdict(subject=uuid4(), parts=task.parts, verdict=verdict, decided_by=TEACHER)

    edges = written(*taught([doubtful, tag("discipline", "PHAR", 0.9, "builtin")]), decided)

    assert edges.pop("PHAR")["provider"] == "builtin"
    approved = {"CV": {"stated_by": str(TEACHER), "flagged": False}}
    assert edges == (approved if verdict == "approve" else {})
