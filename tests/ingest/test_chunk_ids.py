from uuid import UUID

from hypothesis import given
from hypothesis import strategies as st

from journey_ingest.chunks.stable_ids import ids_for_new_file, ids_for_same_file
from journey_ingest.parsing.model import ParsedChunk

DOCUMENT = UUID(int=1)
LINES = st.sampled_from([f"word{number} and term{number} of kind{number}" for number in range(8)])
READINGS = st.lists(st.lists(LINES, min_size=1, max_size=3).map("\n".join), max_size=6)


def parsed(texts, **place):
    return [ParsedChunk(text=text, tokens=1, **place) for text in texts]


@given(READINGS, READINGS, READINGS)
def test_ids_stay_unique_and_a_third_reading_that_is_the_same_changes_nothing(old, new, corrected):
    reread = ids_for_same_file(DOCUMENT, parsed(new), ids_for_new_file(DOCUMENT, parsed(old)))
    assert len({chunk.id for chunk in reread}) == len(new)
    assert ids_for_same_file(DOCUMENT, parsed(new), reread) == reread
    later = ids_for_new_file(DOCUMENT, parsed(corrected), reread)
    assert len({chunk.id for chunk in later}) == len(corrected)
    texts = {chunk.id: chunk.text for chunk in reread}
    assert all(texts.get(chunk.id, chunk.text) == chunk.text for chunk in later)


def test_a_slide_keeps_its_id_however_it_is_read_and_never_takes_another_slides():
    old = ids_for_new_file(DOCUMENT, [*parsed(["a b"], slide=1), *parsed(["x y z"], slide=2)])
    new = ids_for_same_file(DOCUMENT, [*parsed(["x y z"], slide=1), *parsed(["α β"], slide=2)], old)
    assert [chunk.id for chunk in new] == [chunk.id for chunk in old]
