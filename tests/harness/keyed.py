"""An installation whose generation service has a process of its own, and Claude's stand-in."""

from contextlib import contextmanager

from tests.harness.course_map import CourseMap
from tests.harness.installation import Installation, own_corner
from tests.harness.school import DRUGS, School
from tests.harness.waiting import until

# The stand-in's cases are much alike, so only the very same one is to count as a duplicate.
ONLY_EXACT_DUPLICATES = {
    "JOURNEY_SIMILAR_QUESTION_COSINE": "0.9995",
    "JOURNEY_SAME_QUESTION_COSINE": "0.9995",
}


@contextmanager
def with_keyed_generation(stores, folder, keys, services=None, **settings):
    with own_corner(stores) as corner, Installation(corner, folder, services, **settings) as made:
        made.start_all_but("generation")
        made.start("generation", **keys)
        yield made


def taught_school(installation):
    """With the sample lecture confirmed, and objectives on digoxin and warfarin."""
    school = School(installation)
    school.upload()
    school.confirm(*DRUGS)
    school.map = CourseMap(school).imported()
    until(lambda: school.map.slo("digoxin")["concepts"] and school.map.slo("warfarin")["concepts"])
    return school
