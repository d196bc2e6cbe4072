"""The pure logic, on made-up students whose truth is known."""

import random
from datetime import UTC, date, datetime, timedelta
from uuid import UUID

import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from journey_graph.centrality import centrality
from journey_mastery.attempts.scoring import UnscoredAttempt, observations_of, score_attempts
from journey_mastery.early_warning.at_risk import RiskModel, fit_risk
from journey_mastery.early_warning.risk_factors import (
    CohortRecord,
    DatedScore,
    DueAssessment,
    RiskFactors,
    risk_factors,
)
from journey_mastery.estimates.root_causes import roots_of
from journey_mastery.item_analysis.figures import analyse_items
from journey_mastery.item_analysis.irt import calibrate
from journey_mastery.knowledge_tracing.bkt import fit_bkt
from journey_mastery.knowledge_tracing.models import FITTERS
from journey_mastery.knowledge_tracing.tracer import Learner, ModelName, Observation, predictions
from journey_mastery.numerics import auc
from journey_mastery.practice.item_selection import PracticeCandidate, choose_item, concept_weights
from journey_mastery.read_models.items import ItemFacts, VersionFacts
from tests.mastery.simulated import practised, responses

ANSWERS = st.builds(
    Observation,
    st.integers(0, 2),
    st.sampled_from("pqr"),
    st.sets(st.integers(0, 3), min_size=1).map(tuple),
    st.sampled_from([0.0, 0.5, 1.0]),
)


@given(st.lists(ANSWERS, min_size=1, max_size=30), st.sampled_from(ModelName))
def test_a_prediction_never_depends_on_its_own_answer_and_intervals_hold_it(answers, model):
    tracer, learner = FITTERS[model](answers[:10]), Learner()
    flipped = [*answers[:-1], answers[-1]._replace(correct=1 - answers[-1].correct)]
    assert list(predictions(tracer, answers)) == list(predictions(tracer, flipped))
    for answer in answers:
        assert 0 < tracer.observe(learner, answer) < 1
        probability, low, high = tracer.belief(learner, answer.concepts[0], 1)
        assert 0 <= low <= probability <= high <= 1


@pytest.mark.parametrize("model", ModelName)
def test_a_long_run_of_right_answers_can_still_be_undone(model):
    tracer, learner = FITTERS[model]([]), Learner()
    for correct, count, is_known in ((1, 500, True), (0, 40, False)):
        for _ in range(count):
            tracer.observe(learner, Observation(0, "p", (0,), correct))
        assert (tracer.belief(learner, 0, count).probability > 0.5) == is_known


def test_bkt_recovers_the_parameters_that_made_the_answers():
    chance, answers = random.Random(0), []
    for student in range(4000):
        knows = chance.random() < 0.25
        for _ in range(chance.randint(1, 14)):
            is_right = chance.random() < (0.95 if knows else 0.3)
            answers.append(Observation(student, "p", (0,), is_right))
            knows = knows or (is_right and chance.random() < 0.2)
    assert fit_bkt(answers).parameters[0] == pytest.approx([0.25, 0.2, 0.3, 0.05], abs=0.04)


def test_the_filter_beats_bkt_where_items_differ():
    scores, *_ = responses(160, 30)
    rows = [
        Observation(who, f"i{at}", (at % 3,), it) for (who, at), it in numpy.ndenumerate(scores)
    ]
    train, test = rows[: 30 * 100], rows[30 * 100 :]
    areas = {
        model: auc(numpy.fromiter(predictions(fit(train), test), float), scores[100:].ravel())
        for model, fit in FITTERS.items()
    }
    assert areas["filter"] > areas["bkt"] + 0.08


@pytest.mark.parametrize(("students", "items", "seen"), [(300, 80, 1), (2000, 40, 0.6)])
def test_irt_errors_are_as_wide_as_the_real_ones(students, items, seen):
    misses = []
    for seed in range(5):
        scores, a, b = responses(students, items, seed, seen)
        fitted = calibrate(scores)
        misses.append([(fitted.a - a) / fitted.a_error, (fitted.b - b) / fitted.b_error])
    assert numpy.sqrt(numpy.square(misses).mean((0, 2))) == pytest.approx([1, 1], abs=0.25)


@pytest.mark.parametrize("priors", [True, False])
def test_analysis_flags_a_reversed_item_and_bears_odd_ones(priors):
    scores, *_ = responses(200, 20)
    scores[:, 0], scores[:, 1], scores[10:, 2] = 1 - scores[:, 0], 1, numpy.nan
    kr20, items = analyse_items(scores, priors=priors)
    assert [at for at, each in enumerate(items) if "miskey" in each.flags] == [0]
    assert (items[1].point_biserial, items[1].a is None) == (None, not priors)
    assert (items[2].note, items[2].difficulty) == ("not enough data", None)
    assert items[5].upper > items[5].difficulty > items[5].lower
    assert 0.5 < kr20 < 0.9


def test_kr20_is_the_textbook_formula():
    scores, *_ = responses(50, 12)
    expected = 12 / 11 * (1 - scores.var(0).sum() / scores.sum(1).var())
    assert analyse_items(scores).kr20 == pytest.approx(expected, abs=1e-4)


def test_fifteen_adaptive_items_beat_thirty_random_ones_under_the_cap():
    adaptive, at_random, reach = practised(200)
    assert adaptive < at_random
    assert reach <= 0.2


def test_foundations_and_weak_prerequisites_come_first_and_a_spent_pool_still_serves():
    pairs = [("cell", "nerve"), ("cell", "heart"), ("heart", "shock")]
    ranks = centrality(["skin"], pairs)
    assert ranks["cell"] > ranks["heart"] > ranks["skin"]
    weights = concept_weights(ranks, pairs, {"heart"})
    assert weights["heart"] > weights["skin"] > weights["shock"]
    pool = [
        PracticeCandidate(n, 1, 0, (name,), 5 + n % 2, False)
        for n, name in enumerate(["shock", "heart"] * 5)
    ]
    assert choose_item(pool, 0, weights, (), 9, random.Random(0)).concepts == ("heart",)
    assert choose_item(pool, 0, weights, (), 2, random.Random(0)).reached == 5


def test_a_root_is_weak_with_nothing_weak_behind_it():
    needs = {"shock": ["output", "tone"], "output": ["preload"], "preload": ["volume"]}
    assert roots_of(["shock", "rash"], needs, {"shock", "output", "volume", "rash"}) == {
        "volume": [["volume", "preload", "output", "shock"]],
        "rash": [["rash"]],
    }


def test_signs_use_only_what_was_known_and_was_the_students_to_do():
    students, day = [UUID(int=n) for n in range(5)], date(2026, 3, 20)
    first, second = (
        {each: DatedScore(day - timedelta(back), n / 5) for n, each in enumerate(students)}
        for back in (9, 2)
    )
    second[students[0]] = DatedScore(day + timedelta(1), 1)
    first[students[1]] = DatedScore(day - timedelta(5), 0.2)
    assessments = [
        DueAssessment(day - timedelta(9), first),
        DueAssessment(day - timedelta(2), second, students[:4]),
        DueAssessment(day - timedelta(1), {students[1]: DatedScore(day, 0)}),
        DueAssessment(day + timedelta(1), {}, students),
    ]
    signs = risk_factors(CohortRecord(students, assessments), day)
    assert [signs[each].missed for each in students] == [0.5, 0, 0, 0, 0]
    assert signs[students[1]].late == 0.5
    assert RiskModel().reasons(signs[students[0]])[0].startswith("Has missed 50% of the work")
    assert RiskModel().reasons(signs[students[4]]) == []
    like_the_class = signs[students[4]]._replace(missed=0.5, missed_beyond_class=0.02)
    assert RiskModel().reasons(like_the_class) == []
    assert risk_factors(CohortRecord(students, assessments), day - timedelta(30)) == {}


def test_risk_stays_on_defaults_until_there_are_enough_of_both_outcomes():
    calm, late = RiskFactors(*[0] * 8), RiskFactors(*[0] * 8)._replace(late=1)
    assert fit_risk([(calm, False)] * 200 + [(late, True)] * 9) == RiskModel()
    fitted = fit_risk([(calm, False)] * 200 + [(late, True)] * 60)
    assert fitted.risk(late) > 0.5 > RiskModel().risk(late)


def test_a_fit_counts_each_answer_for_the_concepts_that_its_version_tested():
    student, item, course, earlier, later = (UUID(int=number) for number in range(1, 6))
    versions = [
        VersionFacts(1, approved_at=0, options=4, key="A", concepts=[earlier], objectives=[]),
        VersionFacts(2, approved_at=1, options=4, key="A"),
    ]
    facts = ItemFacts(course, [later], None, versions, [], 2)
    at = datetime(2026, 3, 2, tzinfo=UTC)
    answers = [
        UnscoredAttempt(UUID(int=number), str(number), student, item, None, at, "A", number, None)
        for number in (1, 2)
    ]
    observations = observations_of(score_attempts(answers, {item: facts}, {}), {})
    assert [observation.concepts for observation in observations] == [(earlier,), (later,)]
