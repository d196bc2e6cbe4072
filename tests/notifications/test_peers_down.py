"""A notification waits for accounts, which knows whom it is for, and needs no other service."""

from tests.harness.installation import Installation, own_corner
from tests.harness.school import School
from tests.harness.waiting import until


def test_an_announcement_is_taken_at_once_and_delivered_when_accounts_is_back(
    stores, services, tmp_path
):
    with own_corner(stores) as corner, Installation(corner, tmp_path, services) as system:
        peers = "accounts", "curriculum"
        for peer in peers:
            system.launch(peer)
        system.start_all_but(*peers)
        system.start(*peers)
        school = School(system)
        system.stop(*peers)

        announcement = {"title": "Moved", "body": "Room 4.", "course": school.course}
        school.admin.post("/v1/announcements", announcement, 201)
        until(lambda: system.count("notifications.jobs WHERE name = 'Deliver' AND waits > 0"))
        assert school.teacher.get("/v1/notifications")["items"] == []

        system.start("accounts")
        (notification,) = until(lambda: school.teacher.get("/v1/notifications")["items"])
        assert (notification["title"], notification["course_code"]) == ("Moved", "CV-1")
