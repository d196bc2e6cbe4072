"""What teachers are told as questions are drafted."""

from tests.harness.school import DRUGS
from tests.notifications.test_inboxes import inbox, make_due


def test_a_run_a_batch_and_all_their_tasks_are_one_notification_each(school):
    assert school.director
    school.upload()
    school.confirm(*DRUGS)
    school.draft()
    batch = school.director.post(f"/v1/courses/{school.course}/batches", {"scope": "course"})
    school.act(batch, "start", by=school.director)
    queue = school.once(batch["status_url"], "finished")["queue"]
    (run,) = inbox(school, school.teacher, "generation_complete")
    assert run["title"] == "Your question on Digoxin is drafted"
    assert inbox(school, school.director, "generation_complete") == []
    (finished,) = inbox(school, school.director, "batch_complete")
    drafted = sum(entry["status"] == "drafted" for entry in queue)
    assert finished["title"] == f"Your batch has drafted {drafted} of 6 questions"

    assert inbox(school, school.director, "review_needed") == []
    query = (
        "UPDATE review.arrivals SET last_at = last_at - interval '2 days' WHERE institution = $1"
    )
    school.installation.sql(query, school.id)
    make_due(school, "review.jobs", "TellDirectors")
    (waiting,) = inbox(school, school.director, "review_needed")
    tasks = school.director.get(f"{waiting['link']}&limit=500")["items"]
    assert waiting["title"] == f"{len(tasks)} tasks wait for review"
    assert inbox(school, school.teacher, "review_needed") == []
