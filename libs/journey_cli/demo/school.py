"""A sample school, set up from the sample spreadsheets."""

import secrets
from collections.abc import Mapping
from typing import NamedTuple

from journey_cli.api import Api, Json, as_operator
from journey_cli.samples import sample_table
from journey_cli.sign_in import course_id


class SampleSchool(NamedTuple):
    url: str
    course: str
    people: dict[str, Json]
    """By role, each one's name, address and password."""

    def sign_in(self, role: str) -> Api:
        api = Api(self.url)
        api.sign_in(self.people[role]["email"], self.people[role]["password"])
        return api


def found_school(settings: Mapping[str, str]) -> SampleSchool:
    domain = f"sample-{secrets.token_hex(4)}.example"
    people = {
        role: {"name": f"Sample {role}", "email": f"{role}@{domain}", "password": _password()}
        for role in ("teacher", "director", "admin")
    }
    with as_operator(settings) as api:
        api.post("/v1/institutions", {"name": "Sample school (demo)", "admin": people["admin"]})
        api.sign_in(people["admin"]["email"], people["admin"]["password"])
        for kind in ("courses", "ilos", "objectives"):
            api.upload(f"/v1/imports/{kind}", sample_table(kind), apply=True)
        course = course_id(api, "DEMO-101")
        for role in ("teacher", "director"):
            person = api.post("/v1/people", people[role] | {"role": "faculty"})["id"]
            teaching = {"director": role == "director"}
            api.send("PUT", f"/v1/courses/{course}/teachers/{person}", json=teaching)
        return SampleSchool(api.url, course, people)


def _password() -> str:
    return secrets.token_hex(10)
