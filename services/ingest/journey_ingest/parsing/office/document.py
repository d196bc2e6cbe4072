"""Which Office file a ZIP archive is, and what to say when it is broken."""

import zipfile
from functools import partial
from pathlib import Path

from journey_ingest.parsing.office.archive import identify, picture_bytes, text_parts
from journey_ingest.parsing.outline import Outline
from journey_ingest.parsing.parsed import Format, Unreadable


def read_office(path: Path, outline: Outline) -> Format:
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                found = identify(archive)
                parts = text_parts(archive)
                if found == "pptx":
                    from journey_ingest.parsing.office.slides import read_slides

                    read_slides(parts, partial(picture_bytes, archive), outline)
                else:
                    from journey_ingest.parsing.office.word import read_word

                    read_word(parts, outline)
        except (Unreadable, MemoryError, ImportError):
            raise
        except Exception as error:
            # Given a damaged package, the libraries raise errors of every kind.
            raise Unreadable(
                "The file is corrupt or truncated. "
                "Open it in PowerPoint or Word, save a new copy and send that."
            ) from error
    return found
