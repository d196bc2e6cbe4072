"""The official SDK's own client, against the gateway."""

import json
from contextlib import asynccontextmanager

import httpx2
import mcp
import pytest
from mcp.client.streamable_http import streamable_http_client

from tests.harness.classroom import attempt
from tests.harness.mapped_school import MappedSchool
from tests.harness.school import PASSWORD, Client, operator


@pytest.fixture(scope="module")
def school(installation):
    made = MappedSchool(installation)
    made.learner, made.classmate = made.student("learner"), made.student("classmate")
    made.record(attempt(made.learner.id, 0), attempt(made.classmate.id, 3))
    first, second = (made.concepts[name] for name in ("Digoxin", "Metoprolol"))
    made.teacher.put(f"/v1/concepts/{first}/prerequisites/{second}")
    made.rest()
    return made


class Tools:
    def __init__(self, client):
        self.client, self.called = client, set()

    async def call(self, name, **arguments):
        result = await self.client.call_tool(name, arguments)
        assert not result.is_error, result.content
        self.called.add(name)
        return result.structured_content

    async def refusal(self, name, **arguments):
        result = await self.client.call_tool(name, arguments)
        assert result.is_error, result.content
        return result.content[0].text


@asynccontextmanager
async def tools_of(school, token, **options):
    headers = {"Authorization": f"Bearer {token}"}
    async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http:
        transport = streamable_http_client(f"{school.installation.url}/mcp", http_client=http)
        async with mcp.Client(transport, **options) as client:
            yield Tools(client)


async def test_a_teacher_calls_every_tool(school):
    async with tools_of(school, school.teacher.token) as tools:
        before = await tools.call("find_prerequisites", concept="digoxin")
        assert ("Metoprolol", 1) in [(it["name"], it["hops"]) for it in before["prerequisites"]]
        mastery = await tools.call("get_student_mastery", student=school.learner.id, course="cv-1")
        assert [each["name"] for each in mastery["items"]] == ["Digoxin"]
        cell = await tools.call("query_coverage", system="cv", discipline="PHAR")
        assert [(it["concepts"], it["items"]) for it in cell["cells"]] == [(3, 4)]
        assert (len(cell["concepts"]["items"]), len(cell["untaught_topics"])) == (3, 14)
        assert (await tools.call("get_framework_alignment"))["colours"]["yellow"] == 2
        assert len((await tools.call("get_framework_alignment", code="7.1"))["ilos"]) == 3
        steps = [
            {"edge": "ADDRESSES_LCME", "direction": "in"},
            {"edge": "FULFILLS", "direction": "in"},
        ]
        start = {"label": "LCME_Element", "name": "7.1"}
        walked = await tools.call("query_knowledge_graph", start=start, steps=steps)
        assert [each["hops"] for each in walked["nodes"]] == [0, 1, 1, 1, 2, 2, 2]
        await tools.refusal("query_knowledge_graph", start="MATCH (n) DETACH DELETE n")
        assert "foxglove" in (await tools.call("get_question_text", item=school.items[1]))["stem"]
        chunks = await tools.call("get_content_chunks", document=school.document, limit=2)
        assert (len(chunks["items"]), bool(chunks["next"])) == (2, True)
        hits = await tools.call("semantic_search", query="a blood thinner", limit=1)
        assert "Warfarin" in hits["items"][0]["text"]

        names = ("Metoprolol", "Albuterol", "Dobutamine", "Terbutaline")
        options = [{"text": name, "correct": name == "Metoprolol"} for name in names]
        asked = {
            "course": "CV-1",
            "model": "sample-model",
            "lead_in": "Which drug slows the heart?",
        }
        assert "exactly one key" in await tools.refusal("save_result", **asked, options=options[1:])
        saved = await tools.call("save_result", **asked, options=options)
        logged = {"course": "CV-1", "model": "sample-model", "summary": "One question."}
        await tools.call("log_generation", **logged, item=saved["id"])
        assert "Yours are: CV-1" in await tools.refusal(
            "log_generation", **logged | {"course": "REN-1"}
        )
        assert tools.called == {each.name for each in (await tools.client.list_tools()).tools}
    assert len(tools.called) == 10
    task = school.once(f"/v1/review/tasks/{saved['task']}", "open")
    assert (saved["status"], "sample-model" in json.dumps(task["evidence"])) == ("draft", True)
    school.rest()
    (entry,) = school.admin.get("/v1/audit", action="generation.logged")["items"]
    assert (entry["actor"], entry["target"]) == (school.teacher.id, saved["id"])


async def test_a_student_gets_no_one_elses_mastery_and_no_secure_item(school):
    async with tools_of(school, school.learner.token, mode="legacy") as tools:
        assert [it["name"] for it in (await tools.call("get_student_mastery"))["items"]] == [
            "Digoxin"
        ]
        assert "not yours" in await tools.refusal(
            "get_student_mastery", student=school.classmate.id
        )
        assert "you are student" in await tools.refusal("get_question_text", item=school.items[0])
        await tools.refusal("get_content_chunks", document=school.document)
        await tools.refusal("semantic_search", query="digoxin")
        await tools.refusal("query_coverage")
        for label in ("AssessmentItem", "Option", "Student", "ConceptMastery"):
            await tools.refusal("query_knowledge_graph", start={"label": label})
        start, steps = (
            {"label": "SubConcept"},
            [{"edge": "TARGETS", "direction": "both", "depth": 3}],
        )
        walked = await tools.call("query_knowledge_graph", start=start, steps=steps)
        assert {each["label"] for each in walked["nodes"]} == {"SubConcept"}


async def test_a_key_opens_mcp_alone_until_it_is_revoked_or_the_password_changes(school):
    def status(token):
        return Client(school.installation, token).raw("POST", "/mcp", json={}).status_code

    first, second = (school.classmate.post("/v1/me/mcp-keys", {"name": it}) for it in "AB")
    async with tools_of(school, first["key"]) as tools:
        assert [it["name"] for it in (await tools.call("get_student_mastery"))["items"]] == [
            "Furosemide"
        ]
    Client(school.installation, first["key"]).get("/v1/me", 401)
    school.learner.call("DELETE", f"/v1/me/mcp-keys/{first['id']}", 404)
    school.classmate.call("DELETE", f"/v1/me/mcp-keys/{first['id']}", 204)
    assert [each["name"] for each in school.classmate.get("/v1/me/mcp-keys")] == ["B"]
    school.classmate.put("/v1/me/password", {"current": PASSWORD, "password": PASSWORD * 2})
    tokens = (None, first["key"], second["key"], school.integration.token)
    assert [status(each) for each in tokens] == [401] * 4
    assert status(operator(school.installation).token) == 403
