from journey_contracts.common_events import ProgressReported, Subject
from journey_contracts.documents import DocumentChunked
from tests.system.checks import events_lost, wait_until_quiet


def test_a_teacher_tries_a_failed_document_again_from_its_page(school, visit):
    system = school.installation
    with events_lost(system, "ingest", DocumentChunked.event_type):
        document = school.send_file()["id"]
        wait_until_quiet(system)
    failure = ProgressReported.failed(Subject.document(document, 1), "embed", "It has stopped.")
    system.topics.publish(school.id, failure)
    school.once(f"/v1/documents/{document}", "failed")

    teacher = visit(school.details("teacher"))
    teacher.page.goto(f"/documents/{document}")
    teacher.check()
    teacher.press("Try again")
    teacher.sees("2. Retried")
    school.once(f"/v1/documents/{document}", "ready")
    teacher.press("Release to students")
    teacher.sees("Released.")
    teacher.check()
