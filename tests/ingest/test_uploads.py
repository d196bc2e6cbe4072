import hashlib
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.harness.school import LECTURE


def pdf(**options):
    content = io.BytesIO()
    canvas = Canvas(content, **options)
    canvas.drawString(72, 720, "Renin cleaves angiotensinogen.")
    canvas.save()
    return content.getvalue()


def test_a_ready_document_has_passed_every_stage_and_is_in_the_graph(school):
    document = school.upload()
    assert [(stage["name"], stage["state"]) for stage in document["stages"]] == [
        (name, "done") for name in ("stored", "parsed", "embedded", "extracted", "in_graph")
    ]
    chunks = school.teacher.get(f"{document['status_url']}/chunks")["items"]
    assert chunks[0]["heading"] == "Sample lecture: drugs for the heart > Digoxin"
    in_graph = school.installation.cypher(
        """
        MATCH (:Lecture {id: $id})<-[:EXTRACTED_FROM]-(chunk:ContentChunk)-[:TEACHES]->(:Drug)
        RETURN DISTINCT chunk.id AS id
        """,
        id=document["id"],
    )
    assert {row["id"] for row in in_graph} == {chunk["id"] for chunk in chunks}


def test_stored_chunks_keep_code_letter_for_letter(school):
    code = "dose  = weight  * 2\n\nif dose > limit:\n\tdose  = limit"
    document = school.upload(f"# Dosing\n\n```\n{code}\n```\n", "dosing.md")
    [chunk] = school.teacher.get(f"{document['status_url']}/chunks")["items"]
    assert chunk["text"] == code


def test_the_original_is_kept_read_only_under_its_hash(school):
    school.send_file()
    name = f"originals/{school.id}/{hashlib.sha256(LECTURE.encode()).hexdigest()}"
    original = school.installation.home.path / name
    assert original.read_text() == LECTURE
    assert original.stat().st_mode & 0o222 == 0


def test_the_same_file_is_one_document_in_a_course_and_another_in_the_next(school):
    with ThreadPoolExecutor(4) as threads:
        sent = list(threads.map(lambda name: school.send_file(name=name), ["a.md", "b.md"] * 2))
    assert len({(document["id"], document["version"]) for document in sent}) == 1
    assert school.send_file(course=school.add_course("CV-2"))["id"] != sent[0]["id"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.pdf", b"", "empty"),
        ("cut.pdf", pdf()[:200], "corrupt"),
        ("locked.pdf", pdf(encrypt="a password"), "password"),
        ("photo.pptx", b"\x89PNG\r\n\x1a\n" + bytes(64), "PNG"),
    ],
    ids=["empty", "corrupt", "encrypted", "mistyped"],
)
def test_a_bad_file_fails_with_its_cause_and_the_next_is_unaffected(school, name, content, cause):
    bad, good = school.send_file(content, name), school.send_file(pdf(), "good.pdf")
    failed = school.processed(bad["id"])
    assert failed["status"] == "failed"
    assert cause in failed["error"]
    assert school.processed(good["id"])["status"] == "ready"
