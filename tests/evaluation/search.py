"""How often the first passage is from the right section, through the running services."""

import tempfile
from pathlib import Path

from journey_contracts.documents import DocumentKind
from journey_embed.search.fusion import Way
from journey_runtime.terminal import note
from tests.evaluation.chapters import chapters
from tests.evaluation.figures import Figure, share
from tests.evaluation.search_questions import OBJECTIVES, STEMS, questions, without_questions
from tests.harness.installation import Installation, own_corner
from tests.harness.school import School
from tests.harness.stores import any_stores
from tests.harness.waiting import until
from tests.harness.whole_files import PATIENCE, is_quiet

TARGET = 0.85
# Embedding the chapters takes minutes on one core.


def figures():
    with (
        any_stores() as stores,
        own_corner(stores) as corner,
        tempfile.TemporaryDirectory() as folder,
        Installation(corner, Path(folder)) as installation,
    ):
        installation.start("all")
        for kind in (DocumentKind.LECTURE, DocumentKind.TEXTBOOK):
            note(f"  Reading the chapters, each as a {kind}")
            library = Library(installation, kind)
            for sort, asked in questions().items():
                note(f"  Searching for {len(asked)} {sort}")
                yield from _figures_of(library, kind, sort, asked)


def _figures_of(library, kind, sort, asked):
    def right(**options):
        # Tokens last five minutes.
        teacher = library.school.sign_in("teacher")
        return sum(library.answers(teacher, question, sort, **options) for question in asked)

    title = f"Search ({kind}): right section first, {sort}"
    yield share(title, right(), len(asked), TARGET if sort == STEMS else None)
    alone = [f"{right(by=way.value) / len(asked):.1%}" for way in Way]
    yield Figure(f"  each ranking alone: {', '.join(Way)}", ", ".join(alone))


class Library:
    """A school of its own, with all the chapters in one course."""

    def __init__(self, installation, kind):
        self.school = school = School(installation)
        self.chapters = {}
        for chapter in chapters():
            text, name = without_questions(chapter.text), f"{chapter.name}.md"
            sent = school.send_file(text, name, data={"kind": kind.value})
            self.chapters[sent["id"]] = chapter.name
        until(lambda: is_quiet(installation), PATIENCE)
        school.admin = school.sign_in("admin")
        for document in map(school.processed, self.chapters):
            assert document["status"] == "ready", document["error"]

    def answers(self, teacher, question, sort, **options):
        found = teacher.get("/v1/search", q=question.text, course=self.school.course, **options)
        assert not found["warnings"], found["warnings"]
        for hit in found["items"]:
            # The list that an objective was taken from would answer it for nothing.
            if sort != OBJECTIVES or question.text not in hit["text"]:
                return question.is_answered_by(self.chapters[hit["document"]], hit["heading"])
        return False
