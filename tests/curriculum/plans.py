"""Plans in memory, for the rules that need no stack."""

import datetime
from itertools import count
from uuid import uuid4

from journey_contracts.reviews import TaskDecided
from journey_curriculum.frameworks.editions import shipped_frameworks
from journey_curriculum.ilos.rules import put_ilo
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import CourseRecord, CourseSection, Offering, Signature
from journey_curriculum.review_tasks import handlers, tasks

TEACHER, DIRECTOR, ADMIN = (str(uuid4()) for _ in range(3))
_clock = count()


def signed(by):
    start = datetime.datetime(2027, 1, 1, tzinfo=datetime.UTC)
    return Signature(by=by, at=start + datetime.timedelta(seconds=next(_clock)))


def empty_plan(*ilos):
    course, offering = uuid4(), uuid4()
    plan = Plan(
        CourseRecord(id=course, code="CV-1", title="Sample", offering=offering, stated_by=ADMIN),
        Offering(id=offering, course=course),
        shipped_frameworks(),
    )
    plan.put(CourseSection(id=uuid4(), offering=offering, name="Main", stated_by=ADMIN))
    for number, text in enumerate(ilos, 1):
        put_ilo(plan, uuid4(), f"ILO-{number}", text, signed(ADMIN))
    return plan


def all_tasks(plan):
    return [
        *(task for key in plan.sessions for task in tasks.session_tasks(plan, key)),
        *(task for key in plan.slos for task in tasks.slo_tasks(plan, key)),
        *(task for key in plan.ilos for task in tasks.ilo_tasks(plan, key)),
    ]


def decide(plan, task, verdict, by, choice=None, **more):
    """As review would pass it on."""
    first = task.evidence.choices[0].id if task.evidence.choices and verdict == "approve" else None
    decision = TaskDecided(
        **dict(task),
        decision=uuid4(),
        sequence=1,
        verdict=verdict,
        choice=str(choice) if choice else first,
        shown=task.evidence.digest(str(choice or first)) if verdict == "approve" else None,
        decided_by=by,
        decided_at=signed(by).at,
        **more,
    )
    handlers.apply_decision(plan, decision)
