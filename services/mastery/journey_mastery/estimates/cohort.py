"""The spread of mastery in a class, and one student's place in it."""

from functools import partial
from uuid import UUID

import numpy

from journey_mastery.estimates.schemas import Spread
from journey_mastery.item_analysis.figures import NOT_ENOUGH

_PERCENTILES = (10, 25, 50, 75, 90)
# With fewer, the bands would tell an advisor of students who are not theirs.
_FEWEST_STUDENTS = 5


def cohort_spread(code: str, name: str, means: dict[UUID, float], student: UUID | None) -> Spread:
    mean = means.get(student) if student else None
    spread = partial(Spread, system=code or None, name=name, students=len(means), own=mean)
    if len(means) < _FEWEST_STUDENTS:
        return spread(note=NOT_ENOUGH)
    values = numpy.array(list(means.values()))
    bands = numpy.percentile(values, _PERCENTILES).tolist()
    place = None if mean is None else 50 * float((values < mean).mean() + (values <= mean).mean())
    return spread(
        percentiles=dict(zip(_PERCENTILES, bands, strict=True)),
        histogram=numpy.histogram(values, 10, (0, 1))[0].tolist(),
        own_percentile=place,
    )
