"""All the statements of one chunk of text."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from journey_contracts.documents import innermost_heading
from journey_terminology.prose import fragments
from journey_terminology.prose.clauses import sentence_statements
from journey_terminology.prose.statement import Form, Statement
from journey_terminology.prose.tables import CELL_BREAK, table_statements
from journey_terminology.vocabulary_store import Vocabulary
from journey_text.sentences import sentences, without_bullet

LONGEST_SENTENCE = 600
_LONGEST_BULLET = 20
_OBJECTIVES_HEADING = re.compile(
    r"""
    (?: [\d.]+ \s+ )?
    (?: (?: \w+ \s+ )? (?: objectives? | goals ) | aims
      | (?: learning | course | session ) \s+ (?: outcomes? | aims )
    ) :?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_IDLE_HEADING = re.compile(
    r"""
    (?: [\d.]+ \s+ )?
    (?: (?: \w+ \s+ )? (?: questions | exercises | quiz ) | (?: practice | review ) \s problems
      | references? | bibliography | (?: further | suggested | required ) \s+ readings? | sources
      | (?: table \s+ of \s+ )? contents | outline | agenda | acknowledge?ments? | disclosures?
      | list \s+ of \s+ (?: figures | tables )
      | multiple [\s-] choice | fill \s+ in \s+ the \s+ blanks? | short \s+ answer | matching
      | true \s* (?: / | or ) \s* false | critical \s+ thinking .* | self [\s-] (?: test | check )
      | check \s+ your \s+ understanding | .* \s (?: review | link ) \s+ questions
    ) :?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SUMMARY_HEADING = re.compile(
    r"""
    (?: [\d.]+ \s+ )?
    (?: (?: \w+ \s+ )? (?: summary | recap | conclusions? | takeaways ) | chapter \s review
      | (?: key | take [\s-] home ) \s
        (?: concepts | ideas | messages? | points | terms | vocabulary ) .*
    ) :?
    """,
    re.VERBOSE | re.IGNORECASE,
)
_IDLE_LINE = re.compile(
    r"""
    ^ (?: Fig(?:ure|\.) | Table | Image | Photo ) \s* \d+ (?: \.\d+ )* (?: [.:] | \s+ [A-Z] )
    | ^ \(? [A-Ea-e] [.)] \s+ (?! coli | aureus )   # an option of a review question
    | _{3,}
    | \b doi: | \b doi\.org | \b Retrieved \s+ (?: from | [A-Z] )
    """,
    re.VERBOSE,
)
_TASK = re.compile(
    r"""
    (?: describe | explain | list | identify | discuss | compare | contrast | define | name
      | outline | summari[sz]e | understand | recogni[sz]e | distinguish | differentiate
      | watch | visit | view | recall | predict | examine | true \s or \s false ) \b
    | (?: avoid | check | monitor | consider | give | assess | teach | see | ask | use | start ) \s
    """,
    re.VERBOSE | re.IGNORECASE,
)


@lru_cache(maxsize=512)
def statements(text: str, heading: str, vocabulary: Vocabulary) -> tuple[Statement, ...]:
    """In reading order. Objectives, questions, captions and references give none."""
    title, facet = fragments.title_subject(heading)
    found: list[Statement] = []
    for is_table, lines in groupby(teaching_lines(text, heading), lambda line: CELL_BREAK in line):
        if is_table:
            found += table_statements(list(lines), vocabulary)
        else:
            for line in lines:
                found += _line_statements(line, title, facet)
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


def is_idle_heading(heading: str) -> bool:
    """True of review questions and references, under which nothing is taught."""
    return any(_IDLE_HEADING.fullmatch(part.strip()) for part in heading.split(" > "))


def is_objectives_heading(heading: str) -> bool:
    return bool(_OBJECTIVES_HEADING.fullmatch(innermost_heading(heading).strip()))


def is_summary_heading(heading: str) -> bool:
    """True of a summary and of a list of key terms."""
    return bool(_SUMMARY_HEADING.fullmatch(innermost_heading(heading).strip()))


def is_idle_line(line: str) -> bool:
    """True of a caption, a reference, or part of a review question."""
    return bool(_IDLE_LINE.search(line))


def asserts(sentence: str) -> bool:
    return not sentence.rstrip("\"”')").endswith("?") and not _TASK.match(sentence)


def _line_statements(line: str, title: str, facet: str) -> Iterator[Statement]:
    label, rest = fragments.labelled(line) or ("", line)
    if fragments.is_facet(label):
        facet = label
        label = title
    topic: Statement | None = None
    for number, sentence in enumerate(sentences(rest)):
        if not asserts(sentence) or len(sentence) > LONGEST_SENTENCE:
            topic = None
            continue
        found = sentence_statements(sentence, topic)
        if label and (number == 0 or not found):
            quote = line[: line.index(sentence) + len(sentence)]
            noted = fragments.fragment_statements(label, sentence, quote, facet)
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
    found = fragments.fragment_statements(title, bullet, bullet, facet)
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
