import docx
import pytest
from pptx import Presentation

from tests.ingest.parsing.files import Pdf, saved

RUNS = [("The ", None), ("macula densa", "bold"), (" senses salt ", None), ("in vivo", "italic")]


def styled(add_run):
    for text, style in RUNS:
        run = add_run()
        run.text = text
        if style:
            setattr(run.font, style, True)


def word():
    document = docx.Document()
    styled(document.add_paragraph().add_run)
    return saved(document)


def slides():
    deck = Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    styled(slide.placeholders[1].text_frame.paragraphs[0].add_run)
    return saved(deck)


def pdf():
    fonts = {"bold": "Helvetica-Bold", "italic": "Helvetica-Oblique"}
    return Pdf().runs(*[(text, fonts[style]) if style else text for text, style in RUNS]).data()


def markdown():
    return "The **macula densa** senses salt *in vivo*"


def web():
    return "<html><p>The <b>macula densa</b> senses salt <em>in vivo</em>"


@pytest.mark.parametrize("make", [word, slides, pdf, markdown, web])
def test_bold_and_italic_phrases_are_kept_in_every_format(read, make):
    (chunk,) = read(make(), "lecture").chunks
    assert chunk.emphasis == ("macula densa", "in vivo")


def test_nothing_stands_out_in_a_line_that_is_all_bold(read):
    assert read("**Bring your books.**", "a.md").chunks[0].emphasis == ()
