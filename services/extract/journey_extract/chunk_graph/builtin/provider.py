"""Runs every built-in rule over a slice."""

from journey_extract.chunk_graph.book import Book
from journey_extract.chunk_graph.builtin.answers import tested
from journey_extract.chunk_graph.builtin.difficulty import difficulty
from journey_extract.chunk_graph.builtin.signposts import Signposts
from journey_extract.chunk_graph.builtin.survey import Survey
from journey_extract.chunk_graph.builtin.topics import elaborations, parallels, prerequisites
from journey_extract.chunk_graph.judgement import Judgement

_PREVIEW_REACH = 200


def judge(book: Book) -> Judgement:
    survey = Survey(book)
    signposts = Signposts(survey)
    judgement = Judgement()
    for passage in book.own:
        judgement.difficulties[passage.id] = difficulty(passage)
        judgement.links += signposts.links(passage)
        for rule in (prerequisites, elaborations, parallels):
            judgement.links += rule(survey, passage)
    for exercise in book.exercises:
        judgement.links += tested(survey, exercise)
    # An earlier slice could not point at this one, which had not been read.
    own = {passage.id for passage in book.own}
    for passage in book.passages[: book.first][-_PREVIEW_REACH:]:
        judgement.links += [link for link in signposts.links(passage) if link.target in own]
    return judgement
