"""Runs every built-in rule over a slice."""

from journey_extract.chunk_graph.assembly import Judgement
from journey_extract.chunk_graph.builtin.book_index import BookIndex
from journey_extract.chunk_graph.builtin.cross_references import Signposts
from journey_extract.chunk_graph.builtin.difficulty import difficulty
from journey_extract.chunk_graph.builtin.topic_edges import (
    elaborations,
    parallels,
    prerequisites,
    tested,
)
from journey_extract.chunk_graph.textbook.book import Book

_PREVIEW_REACH = 200


def judge(book: Book) -> Judgement:
    lookup = BookIndex(book)
    signposts = Signposts(lookup)
    judgement = Judgement()
    for passage in book.own:
        judgement.difficulties[passage.id] = difficulty(passage)
        judgement.links += signposts.links(passage)
        for rule in (prerequisites, elaborations, parallels):
            judgement.links += rule(lookup, passage)
    for exercise in book.exercises:
        judgement.links += tested(lookup, exercise)
    # An earlier slice could not point at this one, which had not been read.
    own = {passage.id for passage in book.own}
    for passage in book.passages[: book.first][-_PREVIEW_REACH:]:
        judgement.links += [link for link in signposts.links(passage) if link.target in own]
    return judgement
