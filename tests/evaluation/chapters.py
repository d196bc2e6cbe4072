"""The textbook chapters with their authors' keys."""

import json
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

from journey_contracts.base import derived_id
from journey_contracts.documents import DocumentKind
from journey_ingest.chunks.stable_ids import ids_for_new_file
from journey_ingest.parsing.reader import read_file
from tests.shared_data import shared_file


class Chapter(NamedTuple):
    name: str
    text: str
    """Without its bold marks, which would give the glossary away."""
    sections: list[dict]

    def section(self, number):
        """As a document of its own, whose title is the section's."""
        [text] = [part for part in self.text.split("\n## ") if part.startswith(f"{number} ")]
        return Chapter(f"{self.name}-{number}", "# " + text.replace("\n##", "\n#"), [])

    def chunks(self, kind=DocumentKind.LECTURE):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"{self.name}.md")
            path.write_text(self.text, "utf-8")
            return ids_for_new_file(derived_id(self.name), read_file(path, path.name, kind).chunks)


@cache
def chapters():
    return [
        Chapter(
            path.stem,
            path.read_text("utf-8").replace("**", ""),
            json.loads(path.with_suffix(".key.json").read_text("utf-8"))["sections"],
        )
        for path in sorted(shared_file("documents/textbook").glob("*.md"))
    ]
