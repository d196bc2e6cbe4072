from uuid import uuid4

from journey_contracts.documents import Chunk, DocumentKind
from journey_ingest.chunks.stable_ids import ids_for_new_file
from journey_ingest.parsing.reader import read_file
from journey_ingest.releases.passages import without_speaker_notes
from tests.ingest.parsing.files import deck_of


def test_students_get_no_speaker_notes_even_where_they_run_into_the_next_chunk():
    texts = [
        (1, "Digoxin\nSpeaker notes:\nThis is on the exam."),
        (1, "The answer is B."),
        (2, "Speaker notes:\nSkip this slide."),
        (3, "Warfarin"),
        (3, "Heparin"),
    ]
    chunks = [
        Chunk(id=uuid4(), position=position, slide=slide, text=text, tokens=1)
        for position, (slide, text) in enumerate(texts)
    ]
    readable = [chunk.text for chunk in without_speaker_notes(chunks)]
    assert readable == ["Digoxin", "Warfarin", "Heparin"]


def test_a_diagram_after_the_notes_is_no_part_of_them():
    typed = Chunk(id=uuid4(), position=0, slide=1, text="Digoxin\nSpeaker notes:\nB.", tokens=1)
    diagram = typed.model_copy(update={"text": "Sodium pump", "transcribed_by": "a-model"})
    readable = [chunk.text for chunk in without_speaker_notes([typed, diagram])]
    assert readable == ["Digoxin", "Sodium pump"]


def test_a_deck_that_is_cut_as_a_textbook_gives_no_notes_either(tmp_path):
    slides = [
        ("Digoxin", ["It slows the heart."], ""),
        ("Warfarin", ["It thins the blood."], "Confidential remark. " * 400),
    ]
    (tmp_path / "deck").write_bytes(deck_of(slides))
    parsed = read_file(tmp_path / "deck", "a.pptx", DocumentKind.TEXTBOOK)
    chunks = ids_for_new_file(uuid4(), parsed.chunks)
    readable = " ".join(chunk.text for chunk in without_speaker_notes(chunks))
    assert "It slows the heart." in readable
    assert "Confidential" not in readable
