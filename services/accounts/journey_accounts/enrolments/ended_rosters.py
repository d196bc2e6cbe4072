"""What a change of people does to the rosters of terms that have ended."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from uuid import UUID

from journey_contracts.formatting import counted, listed
from journey_contracts.people import Person
from journey_runtime import Work
from journey_school.courses import stored_courses
from journey_school.terms import ended_terms_of

_ADDS = "adds {} to its roster"
_REMOVES = "takes {} off its roster"
_MOVES = "moves {} to another of its sections"


async def roster_cautions(
    work: Work, changes: Iterable[tuple[Person | None, Person | None]]
) -> list[str]:
    """One for each term whose roster changes. `changes` are people before and after."""
    tallies = defaultdict[UUID, Counter[str]](Counter)
    for before, after in changes:
        old = _sections(before)
        new = _sections(after)
        for offering in old.keys() | new.keys():
            if offering not in old:
                tallies[offering][_ADDS] += 1
            elif offering not in new:
                tallies[offering][_REMOVES] += 1
            elif old[offering] != new[offering]:
                tallies[offering][_MOVES] += 1
    ended = ended_terms_of(await stored_courses(work)) if tallies else []
    return [
        term.caution(_in_words(tallies[term.offering]))
        for term in ended
        if term.offering in tallies
    ]


def _sections(person: Person | None) -> dict[UUID, str | None]:
    enrolments = person.enrolments if person else ()
    return {enrolment.offering: enrolment.section for enrolment in enrolments}


def _in_words(tally: Counter[str]) -> str:
    return listed([what.format(counted(tally[what], "student")) for what in sorted(tally)])
