"""What other services' read models are told of a concept's teaching."""

from journey_contracts.concepts import ConceptTeachingChanged, PrerequisitesChanged
from journey_contracts.outlines import CourseConceptChanged
from tests.harness.waiting import until

LECTURE = """\
# Enzymes

Renin is an enzyme that cleaves angiotensinogen in the blood.

# Hormones

Aldosterone is a hormone that retains sodium once renin is released.
"""


def test_events_follow_a_confirmation_a_merge_and_a_withdrawal(school):
    document = school.upload(LECTURE)["id"]
    listed = school.teacher.get(f"/v1/courses/{school.course}/concepts")["items"]
    ids = {concept["name"]: concept["id"] for concept in listed}
    renin = ids["Renin"]
    aldosterone = ids["Aldosterone"]

    def reaches(kind, concept, **fields):
        def latest_has_them():
            events = school.installation.topics.data(kind.event_type)
            states = [event for event in events if event["concept"] == concept]
            return states and all(states[-1][name] == value for name, value in fields.items())

        until(latest_has_them)

    reaches(CourseConceptChanged, renin, is_taught=True, is_confirmed=False)
    reaches(PrerequisitesChanged, aldosterone, prerequisites=[renin])

    school.confirm("Renin")
    (passage,) = school.teacher.get(f"/v1/concepts/{renin}")["passages"]
    verified = {school.course: [passage["chunk"]]}
    reaches(ConceptTeachingChanged, renin, confirmed=True, verified_chunks=verified)
    reaches(CourseConceptChanged, renin, is_confirmed=True, first_title=passage["document_title"])

    school.teacher.post(f"/v1/concepts/{renin}/merge", {"into": aldosterone})
    reaches(CourseConceptChanged, renin, is_taught=False, is_confirmed=False)
    reaches(ConceptTeachingChanged, aldosterone, verified_chunks=verified)

    school.admin.call("DELETE", f"/v1/documents/{document}")
    reaches(CourseConceptChanged, aldosterone, is_taught=False, is_confirmed=False)
    reaches(ConceptTeachingChanged, aldosterone, courses=[], verified_chunks={})
