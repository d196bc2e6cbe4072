"""What curriculum does while accounts or embed is down. No other service runs here at all."""

import pytest

from tests.harness.course_map import ILOS, OBJECTIVES, CourseMap
from tests.harness.installation import Installation, own_corner
from tests.harness.waiting import until


@pytest.fixture(scope="module")
def installation(stores, tmp_path_factory):
    services = ["accounts", "curriculum", "embed", "gateway"]
    folder = tmp_path_factory.mktemp("home")
    with own_corner(stores) as corner, Installation(corner, folder, services) as installation:
        installation.launch("accounts")
        installation.start_all_but("accounts", "embed")
        installation.start("accounts")
        yield installation


def test_objectives_are_edited_without_embed_and_get_their_suggestions_once_it_is_back(school):
    course = CourseMap(school)
    school.take("ilos", ILOS)
    school.take("objectives", OBJECTIVES)
    assert course.slo("warfarin")["suggestions"] == []
    assert school.admin.get(f"{course.path}/suggestions")["status"] == "working"

    school.installation.start("embed")
    assert course.ready().slo("warfarin")["suggestions"][0]["target"] == course.ilo("ILO-2")["id"]


def test_a_rollover_and_its_undoing_need_none_of_the_services_that_build_on_a_term(school):
    offerings = f"/v1/courses/{school.course}/offerings"
    (first,) = school.admin.get(offerings)
    term = school.admin.post("/v1/terms", {"name": "Next"})
    second = school.admin.post(offerings, {"term": term["id"]})
    assert school.admin.get(f"{offerings}/{first['id']}/record")["cause"] == "rolled_over"
    school.admin.call("DELETE", f"{offerings}/{second['id']}", 204)
    assert school.admin.get(offerings) == [first]


def test_a_chain_lacks_only_its_names_while_accounts_is_down(school):
    school.take("ilos", ILOS)
    chain = f"/v1/chains/ilo/{CourseMap(school).ilo('ILO-1')['id']}"

    def approvers():
        return [link["approved"]["name"] for link in school.admin.get(chain)["links"]]

    assert approvers() == ["Sample admin"]
    school.installation.stop("accounts")
    assert approvers() == [None]
    assert school.add_course("REN-1")

    school.installation.start("accounts")
    until(lambda: approvers() == ["Sample admin"])
