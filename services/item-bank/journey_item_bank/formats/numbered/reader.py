import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from journey_contracts.formatting import counted
from journey_files.documents.model import (
    DocumentContent,
    Inline,
    Paragraph,
    Picture,
    Style,
    Text,
    Unread,
    Unseen,
    paragraphs,
)
from journey_files.text.characters import tidy
from journey_item_bank.formats.blocks import inlines_in, typed, without
from journey_item_bank.formats.entries import (
    MOST_ITEMS,
    EntryDraft,
    ItemFile,
    SharedText,
    UnreadableItems,
)
from journey_item_bank.formats.keys.inference import InferredKey, KeyClues, Mark, infer_keys
from journey_item_bank.formats.keys.marks import MarkedOptions
from journey_item_bank.formats.keys.stated_answers import KeyReading
from journey_item_bank.formats.lines import wording
from journey_item_bank.formats.lines.implied_labels import UNLETTERED
from journey_item_bank.formats.lines.labels import LabelKind, LabelShape, LineLabel
from journey_item_bank.formats.lines.line import PaperLine, blocks_of
from journey_item_bank.formats.lines.wording import quoted
from journey_item_bank.formats.numbered import own_export
from journey_item_bank.formats.numbered.boundaries import FoundQuestion, OptionLines
from journey_item_bank.formats.numbered.corrections import doubt_about_marks
from journey_item_bank.formats.numbered.layout import read_layout
from journey_item_bank.formats.numbered.option_columns import take_matrix

_OTHER_TYPES = {"e": "essay", "f": "fill in the blank", "ma": "multiple answers", "mt": "matching"}
_OTHER_TYPES |= {"dd": "drag and drop", "ordering": "ordering", "matrix": "matrix"}
_OTHER_TYPES |= {"mr": "multiple answers", "s": "short answer", "fmb": "fill in the blanks"}
_MARKDOWN_BOLD = re.compile(r"(?<![\w*])\*\*(?=[^\s*])([^*\n]+(?<!\s))\*\*(?![\w*])")
_MARKDOWN_HEADING = re.compile(r"(#{1,6}) +(?=\S)")
_AIKEN_ANSWER = re.compile(r"^ANSWER: [A-Z] *$", re.MULTILINE)
_TRUTH = re.compile(r"\s*(?:true|false|t|f)\b(?!\s+\w)", re.IGNORECASE)
_NEVER_EXPORTED = (Mark.HIGHLIGHT, Mark.COLOUR)
_MOST_LINES = 50 * MOST_ITEMS
_MOST_NAMED = 30


def count_questions(text: str) -> int:
    """Those with options or an answer, as any text may have numbered lines."""
    questions = read_layout(list(_paragraphs(text))).questions
    return sum(bool(question.options or question.answers) for question in questions)


def read_numbered_text(text: str, file: ItemFile) -> None:
    if text.count("\n") > _MOST_LINES:
        raise UnreadableItems(f"The file has over {_MOST_LINES:,} lines. Split it.")
    read_numbered(DocumentContent(list(_paragraphs(text))), file)


def _paragraphs(text: str) -> Iterator[Paragraph]:
    """Bold type and headings may be written as in Markdown."""
    for group in re.split(r"\n(?:[^\S\n]*\n)+", text.replace("\r\n", "\n").replace("\r", "\n")):
        if heading := _MARKDOWN_HEADING.match(group):
            title, _, group = group[heading.end() :].partition("\n")
            yield Paragraph(_with_bold(title), heading=len(heading[1]))
        yield Paragraph(_with_bold(group))
        yield Paragraph()


def _with_bold(text: str) -> list[Inline]:
    parts = enumerate(_MARKDOWN_BOLD.split(text))
    return [Text(part, Style(bold=place % 2 == 1)) for place, part in parts if part]


def read_numbered(document: DocumentContent, file: ItemFile) -> None:
    layout = read_layout(document.blocks)
    for question in layout.questions:
        _add_true_and_false(question)
    marked = {question: _marked(question) for question in layout.questions}
    questions = _without_blank_copies(layout.questions, marked)
    choices = [question for question in questions if not _other_type(question, marked[question])]
    clues = [_clues(question, marked[question]) for question in choices]
    settled = infer_keys(clues, KeyReading.LETTER if _is_aiken(choices, document) else None)
    keys = dict(zip(choices, settled.keys, strict=True))
    about_marks = doubt_about_marks(layout.left_out)
    for question, clue in zip(choices, clues, strict=True):
        if about_marks and keys[question].places and not (clue.answers or clue.declared):
            question.remarks.append(about_marks)
        question.key_doubt = question.key_doubt or _where_keys_may_be(document)
        if question.is_tangled and Unseen.STRUCK in document.unseen:
            _allow_gaps(question)
    cases: dict[int, SharedText] = {}
    for question, place in zip(questions, _places(questions), strict=True):
        draft = EntryDraft(file, place)
        draft.entitle(question.fields.get("title", ""))
        if kind := _other_type(question, marked[question]):
            file.skip_type(draft.id, place, kind)
        elif question.is_tangled:
            file.skip(draft.id, place, "Its options' letters don't run in order.")
        else:
            if question.case and id(question.case) not in cases:
                cases[id(question.case)] = SharedText(file, blocks_of(question.case))
            draft.case = cases.get(id(question.case))
            _write(question, marked[question], keys[question], draft)
            draft.finish()
    file.remarks += [*settled.remarks, *layout.remarks, *document.remarks]
    if len(questions) < len(layout.questions):
        file.remarks.append(
            "Questions stand twice, without and with their keys, and were read once."
        )
    if Unseen.COMMENTS in document.unseen:
        file.remarks.append("The comments in the margin were not read.")
    file.remarks += _left_out(layout.left_out)


def _where_keys_may_be(document: DocumentContent) -> str | None:
    places = " or ".join(sorted(document.unseen - {Unseen.STRUCK}))
    cause = f"It marks no option as right. A key in the file's {places} is not read."
    return cause if places else None


def _allow_gaps(question: FoundQuestion) -> None:
    """An option that is struck out takes its letter with it, and the others keep theirs."""
    places = [choice.label.places[:1] for choice in question.options]
    if places == sorted(set(places)):
        question.is_tangled = False
        question.remarks.append("Its letters skip one, where an option seems to be struck out.")


def _other_type(question: FoundQuestion, marked: MarkedOptions) -> str | None:
    stated = _OTHER_TYPES.get(question.fields.get("type", "").lower())
    if stated or not question.options:
        return stated or "text with no lettered options"
    has_parts = all(wording.TASK.match(choice.lines[0].text) for choice in question.options)
    return "essay in parts" if has_parts and not _has_clue(question, marked) else None


def _has_clue(question: FoundQuestion, marked: MarkedOptions) -> bool:
    return bool(question.answers or marked.has_mark or _declared(question, marked))


def _add_true_and_false(question: FoundQuestion) -> None:
    if question.options or not any(_TRUTH.match(answer.text) for answer in question.answers):
        return
    others = [line for line in question.stem[1:] if not wording.TRUE_OR_FALSE.fullmatch(line.text)]
    question.stem[1:] = [line for line in others if not _TRUTH.fullmatch(line.text)]
    shape = LabelShape(LabelKind.OPTION, "", is_upper=True, level=0)
    for letter, text in (("A", "True"), ("B", "False")):
        option = Paragraph([Text(text)])
        question.options.append(
            OptionLines(LineLabel(Text(letter), letter, shape), [PaperLine(option, option)])
        )


def _marked(question: FoundQuestion) -> MarkedOptions:
    options = [blocks_of(own_export.without_attached(choice.lines)) for choice in question.options]
    labels = [choice.label.shown for choice in question.options]
    return MarkedOptions(options, labels, is_verbatim=question.is_exported)


def _declared(question: FoundQuestion, marked: MarkedOptions) -> tuple[int, ...]:
    starred = {place for place, choice in enumerate(question.options) if choice.label.is_starred}
    return tuple(sorted(starred.union(marked.declared)))


def _clues(question: FoundQuestion, marked: MarkedOptions) -> KeyClues:
    declared = _declared(question, marked)
    markings = marked.markings
    if question.is_exported and declared:
        # Its emphasis is the bank's own, unless someone has since put it on most of the keys.
        coloured = [marking for marking in markings if marking.mark in _NEVER_EXPORTED]
        markings = coloured + [
            replace(marking, is_whole=False)
            for marking in markings
            if marking not in coloured and marking.is_whole and marking.places == declared
        ]
    names = [choice.label.name for choice in question.options]
    answers = [answer.text for answer in question.answers]
    return KeyClues(marked.texts, answers, names if all(names) else (), declared, markings)


def _without_blank_copies(
    questions: Sequence[FoundQuestion], marked: dict[FoundQuestion, MarkedOptions]
) -> list[FoundQuestion]:
    """The students' paper may be followed by a copy of it that shows the keys."""

    def wording_of(question: FoundQuestion) -> tuple[object, ...]:
        return question.number, tidy(question.stem_text), *map(tidy, marked[question].texts)

    keyed = {question for question in questions if _has_clue(question, marked[question])}
    wordings = {wording_of(question) for question in keyed if len(keyed) < len(questions)}
    return [
        question
        for question in questions
        if question in keyed or wording_of(question) not in wordings
    ]


def _is_aiken(questions: Sequence[FoundQuestion], document: DocumentContent) -> bool:
    stated = sum(
        len(_AIKEN_ANSWER.findall(paragraph.text)) for paragraph in paragraphs(document.blocks)
    )
    return stated == len(questions) and not any(question.label for question in questions)


def _places(questions: Sequence[FoundQuestion]) -> list[str]:
    """By the numbers that the file shows, where those tell the questions apart."""
    numbers = [question.number for question in questions]
    if None not in numbers and len(set(numbers)) == len(numbers):
        return [f"question {number}" for number in numbers]
    return [
        f"question {place}" + ("" if number in (None, place) else f" (numbered {number})")
        for place, number in enumerate(numbers, 1)
    ]


def _write(
    question: FoundQuestion, marked: MarkedOptions, key: InferredKey, draft: EntryDraft
) -> None:
    draft.category = question.fields.get("folder", "")
    draft.tags = question.fields.get("category", "").split(",")
    options = marked.cleaned(key.giveaways)
    matrix = take_matrix(question, options)
    draft.remarks += [*question.remarks, *key.remarks]
    if question.options[0].label.shape == UNLETTERED:
        draft.remarks.append("Its options have no letters, so each line was taken as one.")
    draft.option_columns = matrix.headings if matrix else ()
    if question.is_exported:
        own_export.read_explanations(question, draft)
        own_export.read_stem(question.stem, draft)
    else:
        draft.stem = blocks_of(question.stem)
    for place, choice in enumerate(question.options):
        images = own_export.attached_images(choice.lines, draft)
        reason = blocks_of(choice.reason)
        if matrix:
            cells = ([cell] for cell in matrix.rows[place])
            draft.add_option_row(cells, reason=reason, images=images)
        else:
            draft.add_option(options[place], reason=reason, images=images)
    explanations = map(_explanation, question.answers, key.explanations)
    draft.rationale = [*explanations, *blocks_of(question.rationale)]
    if key.places and not question.correction:
        draft.mark_key(*key.places)
    else:
        draft.key_doubt = question.correction or key.doubt or question.key_doubt


def _explanation(answer: Paragraph, text: str) -> Paragraph:
    """The end of the answer, with its formatting."""
    opening = answer.text.rstrip().removesuffix(text)
    stated = wording.RATIONALE.match(text)
    if not text or not typed(answer).startswith(opening):
        return Paragraph([Text(text), *inlines_in([answer], Picture)])
    return without(answer, 0, len(opening) + (stated.end() if stated else 0))


def _left_out(lines: Sequence[PaperLine]) -> list[str]:
    blocks = [line.block for line in lines]
    words = [tidy(line.words) for line in lines if any(map(str.isalnum, line.words))]
    names = list(map(quoted, dict.fromkeys(words)))
    if pictures := len(inlines_in(blocks, Picture)):
        names.insert(0, counted(pictures, "picture"))
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED:] = [f"and {len(names) - _MOST_NAMED:,} more lines"]
    unread = list(dict.fromkeys(inline.reason for inline in inlines_in(blocks, Unread)))
    if not names:
        return unread
    return [f"This belongs to no question, and was left out: {', '.join(names)}.", *unread]
