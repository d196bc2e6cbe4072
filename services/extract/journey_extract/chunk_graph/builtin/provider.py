"""Runs every built-in rule over a slice."""

from journey_extract.chunk_graph.assembly import GraphJudgement
from journey_extract.chunk_graph.builtin import topic_edges
from journey_extract.chunk_graph.builtin.book_index import BookIndex
from journey_extract.chunk_graph.builtin.cross_references import Signposts
from journey_extract.chunk_graph.builtin.difficulty import difficulty
from journey_extract.chunk_graph.textbook.book import Book

_PREVIEW_REACH = 200


def judge(book: Book) -> GraphJudgement:
    lookup = BookIndex(book)
    signposts = Signposts(lookup)
    judgement = GraphJudgement()
    for passage in book.own:
        judgement.difficulties[passage.id] = difficulty(passage)
        judgement.links += signposts.links(passage)
        for rule in (topic_edges.prerequisites, topic_edges.elaborations, topic_edges.parallels):
            judgement.links += rule(lookup, passage)
    for exercise in book.exercises:
        judgement.links += topic_edges.tested(lookup, exercise)
    # An earlier slice could not point at this one, which had not been read.
    own = {passage.id for passage in book.own}
    for passage in book.passages[: book.first][-_PREVIEW_REACH:]:
        judgement.links += [link for link in signposts.links(passage) if link.target in own]
    return judgement
