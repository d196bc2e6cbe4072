"""Tasks are decided while accounts or curriculum is down."""

from tests.harness.installation import Installation, own_corner
from tests.harness.school import School
from tests.review.test_queue import opened, stated


def test_only_names_and_assigning_to_others_wait_for_accounts(stores, services, tmp_path):
    with own_corner(stores) as corner, Installation(corner, tmp_path, services) as system:
        peers = "accounts", "curriculum"
        for peer in peers:
            system.launch(peer)
        system.start_all_but(*peers)
        system.start(*peers)
        school = School(system)
        system.stop(*peers)

        first, second = opened(school, stated(school), stated(school))
        assert len(school.tasks(course=school.course)) == 2
        school.decide(first, "approve")
        assert school.decide(first, "reject", 409)["detail"].startswith("Someone has already")
        assignment = {"tasks": [second], "assignee": school.teacher.id}
        school.admin.put("/v1/review/assignments", assignment, 503)
        school.teacher.put("/v1/review/assignments", assignment, 204)

        system.start("accounts")
        school.admin.put("/v1/review/assignments", assignment, 204)
        assert school.decide(first, "reject", 409)["detail"].startswith("Sample teacher has")
