"""Finds the questions and exercises that a textbook sets its reader."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto

from journey_contracts.documents import Chunk
from journey_extract.chunk_graph.textbook import cues
from journey_extract.chunk_graph.textbook.lines import PassageLine
from journey_text.sentences import sentences

_MOST_SCENARIO_LINES = 3
_MOST_BOXED_SENTENCES = 4
_MOST_PARTS = 40


class _Under(Enum):
    """What the last heading or label says of the lines below it."""

    PROSE = auto()
    SECTION = auto()
    """Exercises, up to the next heading."""
    BOX = auto()
    """A few exercises, after which the prose goes on with no heading."""
    STATEMENTS = auto()
    """Exercises that need not read as questions."""
    LABEL = auto()
    """One exercise, as under "Exercise 3"."""
    NO_EXERCISES = auto()
    """Objectives, answers or references, which may read like exercises."""


def find_exercises(
    chunks: Sequence[Chunk], lines: Sequence[PassageLine]
) -> Iterator[Sequence[PassageLine]]:
    """Each with its options or parts, which may run on into the next passage."""
    under = _Under.PROSE
    heading = None
    at = 0
    while at < len(lines):
        line = lines[at]
        if chunks[line.passage].heading != heading:
            heading = chunks[line.passage].heading
            announced = _announced(lines[at - 1].text) if at else None
            under = _under_heading(heading) or announced or _Under.PROSE
        if announced := _announced(line.text):
            under = announced
        elif stem_end := _stem_end(lines, at, under):
            end = _parts_end(lines, stem_end, line)
            yield lines[at:end]
            at = end - 1
            under = _Under.PROSE if under is _Under.LABEL else under
        elif _ends_exercises(lines, at, under):
            under = _Under.PROSE
        at += 1


def _under_heading(heading: str) -> _Under | None:
    *outer, own = heading.split(" > ")
    if (label := cues.EXERCISE_LABEL.fullmatch(own)) and label["number"]:
        return _Under.LABEL
    if announced := _announced(own):
        return announced
    return _Under.SECTION if any(cues.EXERCISE_HEADING.match(title) for title in outer) else None


def _announced(title: str) -> _Under | None:
    if cues.OBJECTIVES.match(title) or cues.ANSWERS.match(title) or cues.REFERENCES.match(title):
        return _Under.NO_EXERCISES
    if cues.TRUE_OR_FALSE.match(title):
        return _Under.STATEMENTS
    if cues.EXERCISE_BOX.match(title):
        return _Under.BOX
    return _Under.SECTION if cues.EXERCISE_HEADING.match(title) else None


def _stem_end(lines: Sequence[PassageLine], at: int, under: _Under) -> int | None:
    """Where the wording of an exercise that starts here ends, if one does."""
    line = lines[at]
    label = cues.EXERCISE_LABEL.match(line.text)
    if under is _Under.NO_EXERCISES or cues.ANSWER_LABEL.match(line.text):
        return None
    if under is _Under.LABEL or (label and label["number"]):
        return _scenario_end(lines, at)
    if label:
        return at + 1 if line._replace(text=line.text[label.end() :]).asks else None
    has_options = (
        _run(lines, at + 1, lambda option: option.is_lettered) >= 2 and not line.is_lettered
    )
    if under is _Under.PROSE:
        found = (has_options and line.is_question) or _among_questions(lines, at)
    elif under is _Under.BOX:
        is_short = len(sentences(line.text)) <= _MOST_BOXED_SENTENCES
        found = is_short and line.asks and not _is_heading(line)
    elif under is _Under.STATEMENTS:
        found = not _is_heading(line) and not line.text.endswith(":")
    else:
        found = has_options or (line.asks and not _is_heading(line)) or _goes_on(lines, at)
    return at + 1 if found else None


def _scenario_end(lines: Sequence[PassageLine], at: int) -> int:
    """A labelled exercise may set its scene for a few lines before it asks anything."""
    label = cues.EXERCISE_LABEL.match(lines[at].text)
    wording = lines[at].text[label.end() :] if label else lines[at].text
    if wording and lines[at]._replace(text=wording).asks:
        return at + 1
    end = at + 1
    for later, line in enumerate(lines[at + 1 : at + 1 + _MOST_SCENARIO_LINES], start=at + 1):
        if cues.EXERCISE_LABEL.match(line.text) or cues.ANSWER_LABEL.match(line.text):
            break
        if line.is_lettered or _announced(line.text):
            break
        if line.asks:
            return later + 1
        if not wording:
            end = at + 2
    return end


def _among_questions(lines: Sequence[PassageLine], at: int) -> bool:
    """Questions in a row, which nothing answers. After a colon they are the author's checklist."""

    def is_bare(line: PassageLine) -> bool:
        return line.is_question and not line.is_of_table and len(sentences(line.text)) <= 2

    neighbours = (*lines[max(0, at - 1) : at], *lines[at + 1 : at + 2])
    if not is_bare(lines[at]) or not any(map(is_bare, neighbours)):
        return False
    before = _run(lines, at - 1, lambda line: line.is_question, step=-1)
    lead_in = lines[at - before - 1].text if at > before else ""
    return not lead_in.endswith(":") or bool(cues.ANSWER_THESE.search(lead_in))


def _goes_on(lines: Sequence[PassageLine], at: int) -> bool:
    """In a numbered list of exercises, an item is one however it is worded."""
    near = lines[max(0, at - 2) : at + 3]
    numbering = lines[at].numbering
    return bool(numbering) and any(line.numbering == numbering and line.asks for line in near)


def _parts_end(lines: Sequence[PassageLine], at: int, stem: PassageLine) -> int:
    def is_numbered_part(line: PassageLine) -> bool:
        return line.numbering not in (None, stem.numbering) and not line.text.endswith("?")

    def is_bare_option(line: PassageLine) -> bool:
        numbered = line.text[0].isdigit() and " " in line.text
        return line.is_fragment and not (numbered or _announced(line.text) or line.asks)

    lettered = _run(lines, at, lambda line: line.is_lettered or line.is_of_table)
    if lettered and lines[at + lettered - 1].is_caption:
        lettered -= 1
    bare = _run(lines, at, is_bare_option)
    # Two fragments in a row may be a heading and its subheading.
    return at + (lettered or _run(lines, at, is_numbered_part) or (bare if bare >= 3 else 0))


def _ends_exercises(lines: Sequence[PassageLine], at: int, under: _Under) -> bool:
    line = lines[at]
    if line.text.endswith(":") or cues.ANSWER_LABEL.match(line.text):
        return False
    if under is _Under.BOX:
        return True
    if under is _Under.NO_EXERCISES:
        return _is_heading(line) or len(sentences(line.text)) > 2
    following = lines[at + 1 : at + 3]
    return not any(later.asks for later in following[: 1 if _is_heading(line) else 2])


def _is_heading(line: PassageLine) -> bool:
    """By its form alone, as a heading inside a passage carries no mark."""
    if not line.is_fragment or line.is_question:
        return False
    long_words = [word for word in line.text.split() if len(word) > 3]
    in_title_case = all(word[0].isupper() or not word[0].isalpha() for word in long_words)
    return in_title_case or (len(long_words) <= 2 and not line.asks)


def _run(
    lines: Sequence[PassageLine], at: int, fits: Callable[[PassageLine], bool], step: int = 1
) -> int:
    """How many lines in a row fit, from this one on."""
    for count in range(_MOST_PARTS):
        place = at + count * step
        if not 0 <= place < len(lines) or not fits(lines[place]):
            return count
    return _MOST_PARTS
