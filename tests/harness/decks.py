"""The sample lecture as slides, and documents as an older reader left them."""

import io
from hashlib import sha256

from pptx import Presentation
from pptx.util import Inches

from tests.harness.school import DRUGS, LECTURE

SLIDES = dict(zip(DRUGS, (line for line in LECTURE.splitlines() if " is a" in line), strict=True))


def deck(slides):
    """Each text is a box, or a list of boxes from the top down. ~Tildes~ strike text out."""
    presentation = Presentation()
    for title, texts in slides.items():
        slide = presentation.slides.add_slide(presentation.slide_layouts[5])
        slide.shapes.title.text = title
        for place, text in enumerate([texts] if isinstance(texts, str) else texts):
            box = slide.shapes.add_textbox(Inches(1), Inches(2 + place), Inches(8), Inches(0.8))
            for number, words in enumerate(text.split("~")):
                run = box.text_frame.paragraphs[0].add_run()
                run.text = words
                if number % 2:
                    run.font._rPr.set("strike", "sngStrike")
    saved = io.BytesIO()
    presentation.save(saved)
    return saved.getvalue()


def misread(school, file, as_it_was_read, name):
    """Stores the file with the chunks of another, which is what an older reader made of it."""
    document = school.upload(as_it_was_read, name)
    system = school.installation
    digest = sha256(file).hexdigest()
    (system.home.path / "originals" / str(school.id) / digest).write_bytes(file)
    system.sql("UPDATE ingest.versions SET sha256 = $2 WHERE document = $1", document["id"], digest)
    system.sql(
        "UPDATE ingest.documents SET sha256 = $2, parser_version = 3 WHERE id = $1",
        document["id"],
        digest,
    )
    return document
