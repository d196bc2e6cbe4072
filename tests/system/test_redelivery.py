import random
from uuid import uuid4

from journey_contracts.catalogue import EVENTS
from tests.harness.classroom import KEYS, Classroom, attempt, sit
from tests.harness.school import DRUGS, LECTURE, SUBMITTED, inline_upload
from tests.harness.topics import binary
from tests.harness.waiting import until
from tests.system.checks import assert_consistent, census, wait_until_quiet

TOPICS = [topic for kind in EVENTS for topic in kind.topics()]
# These have no version, so only their id tells a copy from news.
BY_ID_ALONE = ("audited", "incurred", "outside-event")


def live_a_little(school):
    """Two revisions of a document, a change of mind on a link, and one on an item."""
    uploads = school.integration.topics["uploads"]
    for revision, text in enumerate([LECTURE.replace("the liver", "hepatocytes"), LECTURE], 1):
        event = binary(SUBMITTED, inline_upload(text, revision=revision), f"e{revision}")
        school.installation.topics.send(uploads, event)
        school.processed(school.result_of(f"e{revision}")["document"])
    tasks = school.confirm(*DRUGS)
    item = school.draft()
    for task, verdict in [
        *((item["task"], verdict) for verdict in ("reject", "undo", "approve")),
        (tasks[-1], "undo"),
    ]:
        school.settle(task, verdict)


def state_of(school):
    paths = ["/v1/items", "/v1/runs", "/v1/search?q=heart"]
    paths += [f"/v1/review/tasks?status={status}" for status in ("open", "approved", "closed")]
    paths += [f"/v1/courses/{school.course}/{part}" for part in ("documents", "concepts")]
    return census(school), [school.admin.get(path) for path in paths]


def state_after_healing(school):
    """An item may be flagged while its links are lost. Only a task that closed again may remain."""
    counts, replies = state_of(school)
    for reply in replies:
        healed = [
            each
            for each in reply["items"]
            if (each.get("kind"), each.get("status")) == ("flagged_item", "closed")
        ]
        reply["items"] = [each for each in reply["items"] if each not in healed]
        counts["review.tasks"] -= len(healed)
    return counts, replies


def history_of(school):
    records = school.installation.topics.read(*TOPICS)
    return [r for r in records if dict(r.headers)["ce_institution"] == str(school.id).encode()]


def deliver(system, records, new_ids):
    def headers(record):
        renew = new_ids and not any(word in record.topic for word in BY_ID_ALONE)
        return list(
            (dict(record.headers) | ({"ce_id": uuid4().hex.encode()} if renew else {})).items()
        )

    system.topics.send_in_order(
        [(record.topic, record.value, headers(record)) for record in records]
    )


def test_every_event_delivered_again_and_out_of_order_changes_nothing(school):
    system = school.installation
    live_a_little(school)
    before, history = state_of(school), history_of(school)
    deliver(system, random.Random(1).sample(history, len(history)), new_ids=False)
    assert state_of(school) == before
    # With new ids the inbox can't help, so this is the versions' doing.
    deliver(system, history[::-1], new_ids=True)
    assert state_of(school) == before
    assert_consistent(system)


def forget(school, *tables):
    for table in tables:
        school.installation.sql(f"DELETE FROM {table} WHERE institution = $1", school.id)


def forget_copies(school):
    forget(school, "embed.passages", "embed.wordings", "embed.vectors")
    forget(school, "embed.copy_versions", "embed.inbox")
    forget(school, "extract.chunks", "extract.documents", "extract.verdicts")
    forget(school, "extract.copy_versions", "extract.inbox")


def test_a_history_that_first_arrives_backwards_and_twice_gives_the_same_state(school):
    system = school.installation
    live_a_little(school)
    before, history = state_after_healing(school), history_of(school)
    forget_copies(school)
    assert state_after_healing(school) != before
    # Decisions now come before the links that they confirm, and version 2 before version 1.
    for topic in ("task.decided", "document.chunked"):
        deliver(system, [each for each in history[::-1] * 2 if topic in each.topic], new_ids=False)
        wait_until_quiet(system)
    assert state_after_healing(school) == before
    assert_consistent(system)


def test_a_restored_bank_ends_up_approved_though_the_decisions_come_first(school):
    system = school.installation
    live_a_little(school)
    (before,), history = school.admin.get("/v1/items")["items"], history_of(school)
    system.sql(
        f"""
        DO $$ BEGIN
            SET LOCAL session_replication_role = replica;
            DELETE FROM item_bank.versions WHERE institution = '{school.id}';
        END $$
        """
    )
    forget(school, "item_bank.items", "item_bank.inbox")
    # The link of a distractor must be verified again, for the approval to pass its check again.
    school.settle(school.task(DRUGS[-1])["id"], "approve")
    for topic in ("task.decided", "item.drafted"):
        deliver(system, [each for each in history[::-1] if topic in each.topic], new_ids=False)
        wait_until_quiet(system)
    assert school.admin.get("/v1/items")["items"] == [before]
    assert_consistent(system)


def test_services_that_start_after_kafka_has_dropped_their_events_catch_up(system):
    room = Classroom(system)
    student, exam = room.student(), room.set_exam(range(3))
    before = state_after_healing(room)
    system.stop("mastery")
    sit(student, exam, KEYS[:3])
    room.teacher.put(f"{exam}/release", {"scores": True})
    room.send(attempt(student.id, 4))
    until(lambda: not system.count("exams.outbox") + system.count("accounts.outbox"))
    system.topics.drop_all()
    # As if they had never seen this school.
    forget_copies(room)
    copies = "students item_versions items targets exams copy_versions inbox"
    forget(room, *(f"mastery.{each}" for each in copies.split()))
    assert "Kafka has dropped" in system.journey("doctor", "mastery").stdout

    system.start("mastery")
    (theirs,) = room.admin.get("/v1/dead-letters")
    assert "1 unread event while the service was off. Ask the sender" in theirs["cause"]
    room.admin.put(f"/v1/dead-letters/{theirs['id']}/retry", status=409)
    assert "Run `journey republish`" in " ".join(it.cause for it in system.topics.dead_letters())
    assert system.journey("republish", "--institution", room.id).returncode == 0
    assert system.journey("dlq", "discard", "all").returncode == 0
    assert state_after_healing(room)[1] == before[1]
    assert room.mastery(student.id)["Digoxin"]["evidence"] == 3
    assert_consistent(system)
