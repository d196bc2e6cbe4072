"""What reading the chapters sends to Claude, counted at the stand-in, cached prompts included."""

import tempfile
from pathlib import Path

from journey_contracts.documents import DocumentKind
from journey_runtime.terminal import note
from tests.evaluation.chapters import chapters
from tests.evaluation.figures import Figure
from tests.harness.installation import Installation, own_corner
from tests.harness.school import School
from tests.harness.stores import any_stores
from tests.harness.waiting import until
from tests.harness.whole_files import PATIENCE, is_quiet
from tests.standins.claude import ClaudeStandIn, tokens_sent
from tests.standins.voyage import VoyageStandIn

MOST_PER_WORD = 3


def figures():
    with ClaudeStandIn() as claude, VoyageStandIn() as voyage:
        keys = claude.settings | voyage.settings
        with (
            any_stores() as stores,
            own_corner(stores) as corner,
            tempfile.TemporaryDirectory() as folder,
            Installation(corner, Path(folder), **keys) as installation,
        ):
            installation.start("all")
            for kind in (DocumentKind.LECTURE, DocumentKind.TEXTBOOK):
                note(f"  Reading the chapters, each as a {kind}")
                yield from _figures_of(School(installation), claude, kind)


def _figures_of(school, claude, kind):
    def sent_for(ending):
        claude.requests.clear()
        for chapter in chapters():
            school.teacher = school.sign_in("teacher")
            text = chapter.text.replace("\n", ending)
            school.send_file(text, f"{chapter.name}.md", data={"kind": kind.value})
        until(lambda: is_quiet(school.installation), PATIENCE)
        listed = school.sign_in("admin").get(f"/v1/courses/{school.course}/documents")["items"]
        assert [each["status"] for each in listed] == ["ready"] * len(chapters()), listed
        return sum(map(tokens_sent, claude.requests))

    per_word = sent_for("\n") / sum(len(chapter.text.split()) for chapter in chapters())
    met = 0 < per_word <= MOST_PER_WORD
    yield Figure(
        f"Prompt tokens per word ({kind})", f"{per_word:.2f}", f"at most {MOST_PER_WORD}", met
    )
    for title, ending in (("the same files", "\n"), ("them with other line ends", "\r\n")):
        again = sent_for(ending)
        yield Figure(f"  tokens on uploading {title} again", f"{again:,}", "0", again == 0)
