"""Every route of the OpenAPI document, as every kind of caller."""

import re
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import asyncpg
import pytest

from journey_runtime.postgres.database import enter_institution
from journey_runtime.registry import service_names
from journey_runtime.service import schema_of
from journey_runtime.settings import variable
from tests.gateway.furnished import Requests
from tests.harness.school import Client, School, operator
from tests.system.checks import WITH_DATABASE, census

FACULTY = {"teacher", "director"}
MEMBERS = {"admin", "advisor", "student", *FACULTY}
ALLOWED = {
    "anyone": {"nobody", "key", "super admin", *MEMBERS},
    "anyone who is signed in": {"super admin", *MEMBERS},
    "super admin": {"super admin"},
    "admin": {"admin"},
    "admin, or super admin for the platform's own": {"admin", "super admin"},
    "admin, or faculty in their own courses": {"admin", *FACULTY},
    "super admin, admin, or faculty in their own courses": {"super admin", "admin", *FACULTY},
    "admin, faculty in their own courses, or a student's advisor": {"admin", "advisor", *FACULTY},
    "student": {"student"},
    "any member of the institution": MEMBERS,
    "an integration's API key": {"key"},
}
# Their "task" and "term" are words, and get an id only by their names.
_TAKE_FREE_TEXT = ("/v1/task-shells/{shell}", "/v1/lookups")
UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def operations(document):
    return [
        (method.upper(), path, operation)
        for path, methods in document["paths"].items()
        for method, operation in methods.items()
    ]


def about(school, document):
    """Requests that name something of the school's, for routes that its own people call."""
    requests = Requests(document, school.ids)
    for method, template, operation in operations(document):
        if "admin" in ALLOWED[operation["x-rule"]] and operation["x-rule"] != "anyone":
            path, options = requests.of(template, operation)
            if UUID.search(f"{path} {options}") and template not in _TAKE_FREE_TEXT:
                yield method, template, path, options


def test_every_route_states_a_known_rule_and_admits_just_those_that_it_names(school, document):
    installation = school.installation
    callers = {
        "nobody": Client(installation),
        "key": school.integration,
        "super admin": operator(installation),
        **{name: getattr(school, name) for name in ("admin", "teacher", "director")},
        **{role: school.add_person(role, role) for role in ("advisor", "student")},
    }
    wrong = []
    for method, template, operation in operations(document):
        allowed = ALLOWED[operation["x-rule"]]
        path = re.sub(r"{\w+}", str(uuid4()), template)
        for name, caller in callers.items():
            status = caller.raw(method, path).status_code
            if status >= 500 or (status in (401, 403)) == (name in allowed):
                wrong.append((method, template, name, status))
    assert wrong == []


def test_another_school_and_another_course_reach_nothing(furnished, document):
    other = School(furnished.installation)
    colleague = furnished.add_person("colleague", "faculty", furnished.add_course("REN-1"))
    unenrolled = furnished.add_person("unenrolled", "student")
    outsiders = {"school": other.admin, "colleague": colleague, "student": unenrolled}
    before, reached = census(furnished), []
    requests = list(about(furnished, document))
    for method, template, path, options in requests:
        for name, outsider in outsiders.items():
            status = outsider.raw(method, path, **options).status_code
            if status not in (403, 404):
                reached.append((method, template, name, status))
    assert reached == []
    assert census(furnished) == before
    # The ids are real, so those refusals were for who asked.
    reads = [(path, options) for method, _, path, options in requests if method == "GET"]
    assert len(reads) > 25
    for path, options in reads:
        assert furnished.admin.raw("GET", path, **options).is_success, path


def test_no_list_or_export_shows_another_school_anything(furnished, document):
    other, requests = School(furnished.installation), Requests(document, furnished.ids)
    telling = {*UUID.findall(str(furnished.ids)), furnished.domain, "igoxin"}
    shown = defaultdict(set)
    for method, template, operation in operations(document):
        if method == "GET" and "{" not in template:
            path, options = requests.of(template, operation)
            callers = {"own": furnished.admin, "other": other.admin}
            if not template.startswith(("/v1/institutions", "/v1/audit", "/v1/exports/audit")):
                callers["platform"] = operator(furnished.installation)
            for name, caller in callers.items():
                text = caller.raw("GET", path, **options).text
                if any(mark in text for mark in telling):
                    shown[name].add(template)
    assert len(shown.pop("own")) > 12
    assert shown == {}


def test_twenty_posts_at_once_with_one_key_have_one_effect(furnished, document):
    ids = furnished.ids | {"term": furnished.admin.post("/v1/terms", {"name": "Next"})["id"]}
    requests = Requests(document, ids)
    effects = {
        "/v1/terms": "curriculum.terms",
        "/v1/people": "accounts.people",
        "/v1/courses/{course}/objectives": "curriculum.slos",
        "/v1/courses/{course}/offerings": "curriculum.offerings",
        "/v1/review/tasks/{task}/comments": "review.comments",
        "/v1/runs": "generation.runs",
        "/v1/items/{item}/comments": "item_bank.comments",
    }
    for template, table in effects.items():
        path, options = requests.of(template, document["paths"][template]["post"])
        if "email" in options["json"]:
            options["json"]["email"] = f"once@{furnished.domain}"

        def post(_, path=path, options=options):
            return furnished.admin.call("POST", path, headers={"Idempotency-Key": path}, **options)

        rows = f"{table} WHERE institution = $1", furnished.id
        before = furnished.installation.count(*rows)
        with ThreadPoolExecutor(20) as threads:
            assert len({reply["id"] for reply in threads.map(post, range(20))}) == 1, template
        assert furnished.installation.count(*rows) == before + 1, template


@pytest.mark.parametrize("service", [n for n in service_names() if schema_of(n) in WITH_DATABASE])
async def test_a_services_own_role_reaches_one_school_and_one_schema(furnished, service):
    url = furnished.installation.settings[variable("postgres_url", service)]
    db = await asyncpg.connect(url, server_settings={"search_path": schema_of(service)})
    try:
        tables = await db.fetch(
            """
            SELECT relname FROM pg_class WHERE relnamespace = current_schema::regnamespace
            AND relkind = 'r' AND coalesce(obj_description(oid, 'pg_class'), '') !~ '^Exempt:'
            """
        )
        count = " + ".join(f"(SELECT count(*) FROM {name})" for (name,) in tables)
        seen = {}
        for name, institution in (("own", furnished.id), ("other", uuid4())):
            async with db.transaction():
                await enter_institution(db, institution)
                seen[name] = await db.fetchval(f"SELECT {count}")
        assert (seen["own"] > 0 or service == "sync-retry", seen["other"]) == (True, 0)
        assert await db.fetchval(f"SELECT {count}") == 0
        theirs = "review.tasks" if service == "accounts" else "accounts.people"
        for trespass in (
            f"SELECT FROM {theirs}",
            f"ALTER TABLE {tables[0][0]} DISABLE ROW LEVEL SECURITY",
            f"INSERT INTO copy_versions VALUES ('{furnished.id}', '{uuid4()}', 1, '{{}}')",
        ):
            with pytest.raises(asyncpg.InsufficientPrivilegeError):
                await db.execute(trespass)
    finally:
        await db.close()
