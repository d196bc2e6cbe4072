from uuid import uuid4

from journey_contracts.documents import Chunk
from journey_ingest.releases.passages import without_speaker_notes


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
