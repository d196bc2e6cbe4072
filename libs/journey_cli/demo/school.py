"""A sample school, set up from the sample spreadsheets."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field

from journey_cli.api import Api, Json, as_operator
from journey_cli.samples import sample_table
from journey_cli.sign_in import course_id

_NAME = "Sample school (demo)"
_ROLES = {"teacher": "faculty", "director": "faculty", "student": "student", "advisor": "advisor"}


@dataclass
class SampleSchool:
    url: str
    domain: str = field(default_factory=lambda: f"sample-{secrets.token_hex(4)}.example")
    course: str = ""
    people: dict[str, Json] = field(default_factory=dict)
    """By role, each one's name, address and password."""
    ids: dict[str, str] = field(default_factory=dict)

    def newcomer(self, name: str) -> Json:
        email = f"{name.replace(' ', '-')}@{self.domain}"
        return {"name": f"Sample {name}", "email": email, "password": secrets.token_hex(10)}

    def sign_in(self, role: str) -> Api:
        api = Api(self.url)
        api.sign_in(self.people[role]["email"], self.people[role]["password"])
        return api


def found_school(settings: Mapping[str, str]) -> SampleSchool:
    with as_operator(settings) as operator:
        school = SampleSchool(operator.url)
        school.people = {role: school.newcomer(role) for role in (*_ROLES, "admin")}
        operator.post("/v1/institutions", {"name": _NAME, "admin": school.people["admin"]})
        # A printed password must give no power over a real school.
        if all(other["name"] == _NAME for other in operator.all("/v1/institutions")):
            school.people["super admin"] = school.newcomer("super admin")
            operator.post("/v1/super-admins", school.people["super admin"])
    with school.sign_in("admin") as admin:
        for kind in ("courses", "ilos", "objectives"):
            admin.upload(f"/v1/imports/{kind}", sample_table(kind), apply=True)
        school.course = course_id(admin, "DEMO-101")
        ids = school.ids
        path = f"/v1/courses/{school.course}"
        for name, role in _ROLES.items():
            ids[name] = admin.post("/v1/people", school.people[name] | {"role": role})["id"]
        for name in ("teacher", "director"):
            admin.put(f"{path}/teachers/{ids[name]}", {"director": name == "director"})
        admin.put(f"{path}/students/{ids['student']}")
        admin.put(f"/v1/people/{ids['student']}/advisors/{ids['advisor']}")
    return school
