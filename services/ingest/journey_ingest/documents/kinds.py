"""The kind of a document whose sender did not say."""

from collections.abc import Sequence

from journey_contracts.documents import DocumentKind
from journey_text.syllabus_signs import Passage, SyllabusSigns


def kind_of(chunks: Sequence[Passage], filename: str) -> DocumentKind:
    is_syllabus = SyllabusSigns.of(chunks).is_syllabus(filename)
    return DocumentKind.SYLLABUS if is_syllabus else DocumentKind.LECTURE
