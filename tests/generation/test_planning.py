"""The decisions of generation that need no stack."""

import pytest

from journey_contracts.appraisals import Appraisal, Scores
from journey_contracts.base import derived_id
from journey_contracts.concepts import TaughtConcept, VerifiedPassage, VerifiedTeaching
from journey_contracts.courses import Course, CourseOutline, NamedConcept, Objective
from journey_contracts.items import BankCoverage, ItemCounts
from journey_contracts.token_count import count_tokens
from journey_generation.batches.planning import plan
from journey_generation.context.graph_context import GraphContext
from journey_generation.context.token_budget import case_for, fit_context
from journey_generation.golden_set.regression import result_of
from journey_generation.item_design.task_shells import SHIPPED
from journey_generation.parameters import Parameters
from journey_generation.runs.run import Plan
from journey_generation.workbench.request_parser import parse_request
from journey_generation.workflow.pass_marks import faults_of, route_of
from journey_runtime import Hopeless
from tests.standins.claude_items import PASSING


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        (
            "three hard questions on ACE inhibitors for week 3",
            {"count": 3, "difficulty": "hard", "concepts": ("ACE inhibitors",), "week": 3},
        ),
        ("A question about the anion gap, please", {"count": 1, "concepts": ("anion gap",)}),
        ("12 items for week two", {"count": 12, "week": 2}),
        (
            "Write 2 adverse effect MCQs on digoxin and warfarin for practice",
            {
                "count": 2,
                "shell": "adverse_effect",
                "concepts": ("digoxin", "warfarin"),
                "use": "practice",
            },
        ),
        ("questions on hard palate at Bloom level 4", {"concepts": ("hard palate",), "bloom": 4}),
        (
            "recall questions on head and neck cancer",
            {"concepts": ("head and neck cancer",), "bloom": 1},
        ),
        ("fill the gaps with 20 questions", {"count": 20, "scope": "gaps"}),
        ("Questions for the whole course", {"scope": "course"}),
    ],
)
def test_a_request_in_words_becomes_parameters_without_a_model(words, meant):
    read = parse_request(words, SHIPPED, ["Head and neck cancer"])
    assert read.model_dump(exclude_defaults=True) == meant


def test_an_afterthought_changes_only_what_it_names():
    before = Parameters(concepts=("Digoxin",), count=3)
    after = parse_request("make them easy", SHIPPED, []).applied_to(before, amends=True)
    assert after == before.model_copy(update={"difficulty": "easy"})
    with pytest.raises(Hopeless, match="count"):
        parse_request("900 questions", SHIPPED, []).applied_to(before, amends=True)


def objective(name, week, concepts):
    known = {
        "code": None,
        "session": None,
        "bloom": None,
        "concepts": tuple(map(derived_id, concepts)),
    }
    return Objective(id=derived_id(name), text=name, week=week, **known)


OUTLINE = CourseOutline(
    course=Course(id=derived_id("course"), code="C", title="C"),
    objectives=(objective("one", 1, "ab"), objective("two", 2, "a"), objective("three", 2, "")),
    concepts=tuple(NamedConcept(id=derived_id(name), name=name) for name in "abcd"),
)
COVERAGE = BankCoverage(
    objectives={derived_id("one"): ItemCounts(approved=1)},
    concepts={derived_id("b"): ItemCounts(approved=1), derived_id("c"): ItemCounts(drafts=1)},
)


@pytest.mark.parametrize(
    ("asked", "planned"),
    [
        ({"scope": "gaps"}, ["a two", "d", "c"]),
        ({"scope": "course"}, ["a two", "b one"]),
        ({"week": 2, "count": 2}, ["a two", "a two"]),
    ],
)
def test_a_batch_takes_the_neediest_first_and_says_what_it_leaves_out(asked, planned):
    slots, left_out = plan(Parameters(**asked), [], OUTLINE, COVERAGE)
    assert [
        f"{it.concept.name} {it.objective.text if it.objective else ''}".strip() for it in slots
    ] == planned
    assert left_out == ["No confirmed concept addresses “three”."]


@pytest.mark.parametrize(
    ("scores", "goes"),
    [
        ({}, "confirm"),
        ({"faithfulness": 0.9, "distractor_plausibility": [0.6] * 4}, "confirm"),
        ({"faithfulness": 0.85}, "review"),
        ({"answer_relevancy": 0.9, "contextual_recall": 0.75}, "review"),
        ({"faithfulness": 0.849}, "again"),
        ({"distractor_plausibility": [1, 1, 1, 0.5]}, "again"),
        ({"bloom_alignment": False}, "again"),
    ],
)
def test_the_weakest_score_decides_the_route(scores, goes):
    appraisal = Appraisal(scores=Scores(**PASSING | scores, provider="critic"))
    assert ("again" if faults_of(appraisal) else route_of(appraisal)) == goes


def taught(name, passages, words):
    quote = f"{name} is what this passage is about."
    its = (
        VerifiedPassage(
            chunk=derived_id(name, number),
            document=derived_id("document"),
            document_title="Lecture",
            text="before " * words + quote + " after" * words,
            quote=quote,
            coverage="definition",
            confidence=0.9,
        )
        for number in range(passages)
    )
    return TaughtConcept(id=derived_id(name), name=name, type="Other", passages=tuple(its))


@pytest.mark.parametrize("words", [5, 300, 5000])
def test_the_context_fits_its_budget_and_keeps_the_planned_passage_and_some_neighbours(words):
    concept = taught("Key", 400, words)
    teaching = VerifiedTeaching(
        concept=concept, related=tuple(taught(f"Other{n}", 1, 5) for n in range(300))
    )
    ranking = [teaching.related[-1].passages[0].chunk, concept.passages[7].chunk]
    wanted = Plan(shell="mechanism", bloom=3, testing_point="")
    context = fit_context(
        wanted, concept.passages[-1:], teaching, GraphContext(brief="A brief."), ranking, 4000
    )
    texts = [
        context.brief,
        *(it.text for it in context.passages),
        *(it.sentence for it in context.neighbours),
    ]
    assert 2500 < count_tokens(" ".join(texts)) <= 4000
    assert [it.chunk for it in context.passages[:2]] == [concept.passages[-1].chunk, ranking[1]]
    assert all(it.quote in it.text for it in context.passages)
    assert context.neighbours[0].link.concept_name == "Other299"


def test_no_two_patients_of_a_large_batch_are_alike():
    cases = [case_for(derived_id("batch"), place) for place in range(60)]
    assert len(set(cases)) == 60


def test_the_golden_set_alerts_on_a_slow_slide_and_on_items_that_no_longer_get_scored():
    a, b, c = map(derived_id, "abc")
    history = []
    for score in (0.9, 0.87, 0.85, 0.83):
        history.append(result_of({a: score, b: score}, 3, history))
    assert [bool(each.alert) for each in history] == [False, False, False, True]
    assert result_of({a: 0.9, c: 0.1}, 3, history[:1]).alert is None
    assert "Only 1 of" in result_of({a: 0.9}, 3, history[:1]).alert
