"""All the statements of one chunk of text."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from journey_terminology.prose.clauses import sentence_statements
from journey_terminology.prose.fragments import (
    fragment_statements,
    is_facet,
    labelled,
    title_subject,
)
from journey_terminology.prose.sentences import (
    asserts,
    is_idle_heading,
    is_idle_line,
    is_objectives_heading,
    sentences,
    without_bullet,
)
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.prose.tables import CELL_BREAK, table_statements
from journey_terminology.vocabulary import Vocabulary

LONGEST_SENTENCE = 600
_LONGEST_BULLET = 20


@lru_cache(maxsize=512)
def statements(text: str, heading: str, vocabulary: Vocabulary) -> tuple[Statement, ...]:
    """In reading order. Objectives, questions, captions and references give none."""
    title, facet = title_subject(heading)
    found: list[Statement] = []
    for is_table, lines in groupby(teaching_lines(text, heading), lambda line: CELL_BREAK in line):
        if is_table:
            found += table_statements(list(lines), vocabulary)
        else:
            found += (each for line in lines for each in _line_statements(line, title, facet))
    return tuple(found)


def teaching_lines(text: str, heading: str) -> Iterator[str]:
    if is_idle_heading(heading):
        return
    # A list of objectives or questions ends where full paragraphs start again.
    in_idle_list = is_objectives_heading(heading)
    for line in filter(None, map(without_bullet, text.splitlines())):
        if (is_idle_heading(line) or is_objectives_heading(line)) and not line.islower():
            in_idle_list = True
        elif not in_idle_list or len(sentences(line)) > 2:
            in_idle_list = False
            if not is_idle_line(line):
                yield line


def _line_statements(line: str, title: str, facet: str) -> Iterator[Statement]:
    label, rest = labelled(line) or ("", line)
    if is_facet(label):
        label, facet = title, label
    topic: Statement | None = None
    for number, sentence in enumerate(sentences(rest)):
        if not asserts(sentence) or len(sentence) > LONGEST_SENTENCE:
            topic = None
            continue
        found = sentence_statements(sentence, topic)
        if label and (number == 0 or not found):
            quote = line[: line.index(sentence) + len(sentence)]
            noted = fragment_statements(label, sentence, quote, facet)
            found = _likelier(noted, found)
        elif number == 0 and not label:
            found = _under_title(title, sentence, facet, found)
        if topic and sentence.startswith(("It ", "They ")):
            # The quote has to show who "it" is.
            start = line.index(topic.quote)
            quote = line[start : line.index(sentence, start) + len(sentence)]
            found = [replace(statement, quote=quote) for statement in found]
        topic = _topic(found)
        yield from found


def _likelier(as_fragment: list[Statement], as_sentence: list[Statement]) -> list[Statement]:
    """After a label comes either a fragment about it, or a sentence with its own subject."""
    if as_sentence and all(statement.form is Form.NOTE for statement in as_fragment):
        return as_sentence + [replace(note, contextual=True) for note in as_fragment]
    return as_fragment


def _under_title(title: str, bullet: str, facet: str, own: list[Statement]) -> list[Statement]:
    """A bullet with no subject of its own is about the slide's title."""
    found = fragment_statements(title, bullet, bullet, facet)
    if found and found[0].form is Form.PREDICATE:
        return found
    if own or bullet.endswith((".", ":")) or len(bullet.split()) > _LONGEST_BULLET:
        return own
    # Without a verb it may be the title's cause, sign or cure, so it can't be quoted alone.
    return [replace(note, form=Form.NOTE, contextual=True) for note in found]


def _topic(found: list[Statement]) -> Statement | None:
    """The subject that a following "It" stands for, where there can be no doubt."""
    if len({statement.subject for statement in found}) != 1 or found[0].contextual:
        return None
    return found[0]
