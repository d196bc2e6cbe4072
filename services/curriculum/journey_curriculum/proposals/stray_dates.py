"""Doubts the dates of a syllabus that is left over from another term."""

import datetime

from journey_contracts.syllabi import StatedSession, SyllabusRead
from journey_curriculum.plans.records import changed
from journey_curriculum.terms.schemas import AcademicTerm


def with_strays_doubted(read: SyllabusRead, term: AcademicTerm) -> SyllabusRead:
    first = term.starts or datetime.date.min
    last = term.ends or datetime.date.max

    def checked(session: StatedSession) -> StatedSession:
        if session.date is None or first <= session.date <= last:
            return session
        doubt = f"Its date is outside {term.name}. Correct it if the syllabus is an older one."
        return changed(session, date_doubt=" ".join(filter(None, [session.date_doubt, doubt])))

    return read.model_copy(update={"sessions": tuple(map(checked, read.sessions))})
