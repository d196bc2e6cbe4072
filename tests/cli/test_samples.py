import time

from pptx import Presentation

from journey_cli.samples import write_samples
from journey_ingest.parsing.reader import read_file


def test_the_samples_are_marked_as_such_and_read_without_warnings(tmp_path):
    paths = write_samples(tmp_path / "new")
    assert [path.name for path in paths] == ["sample-lecture.pptx", "sample-syllabus.md"]
    for path in paths:
        document = read_file(path, path.name)
        assert "Sample" in document.chunks[0].heading
        assert document.warnings == ()


def test_each_slide_is_one_titled_chunk_and_some_have_notes_or_a_table(tmp_path):
    lecture = write_samples(tmp_path)[0]
    chunks = read_file(lecture, lecture.name).chunks
    titles = [slide.shapes.title.text for slide in Presentation(str(lecture)).slides]
    assert [chunk.heading for chunk in chunks] == titles
    assert any("\nSpeaker notes:\n" in chunk.text for chunk in chunks)
    assert "Loop diuretic | Furosemide" in chunks[-1].text


def test_the_lecture_is_the_same_file_on_another_day(tmp_path, monkeypatch):
    today = write_samples(tmp_path)[0].read_bytes()
    tomorrow = time.time() + 86400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert write_samples(tmp_path)[0].read_bytes() == today
