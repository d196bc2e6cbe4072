"""From a document's blocks to its questions, each with its parts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from journey_files.documents.model import Block, Paragraph, TableBlock, Text, paragraphs
from journey_files.text.characters import fold_heading
from journey_item_bank.formats.keys.giveaways import take_keys_after_stems
from journey_item_bank.formats.keys.key_list_matching import give_listed_keys
from journey_item_bank.formats.keys.key_lists import without_key_lists
from journey_item_bank.formats.keys.key_tables import table_keys
from journey_item_bank.formats.lines import wording
from journey_item_bank.formats.lines.implied_labels import relabelled
from journey_item_bank.formats.lines.layout_tables import unfolded
from journey_item_bank.formats.lines.line import PaperLine, SourceTable, lines_of
from journey_item_bank.formats.lines.option_rows import in_letter_order, one_option_to_a_line
from journey_item_bank.formats.numbered.boundaries import FoundQuestion, find_questions
from journey_item_bank.formats.numbered.corrections import read_asides
from journey_item_bank.formats.numbered.parts import PartSorter
from journey_item_bank.formats.numbered.shared_cases import place_between, share_options
from journey_item_bank.formats.word.styles import WORD_STYLES, WordStyle


@dataclass
class PaperLayout:
    questions: list[FoundQuestion]
    left_out: list[PaperLine]
    """What belongs to no question."""
    remarks: list[str]


def read_layout(blocks: Sequence[Block]) -> PaperLayout:
    body, key_lists = without_key_lists(list(_with_plain_answers(_lines(blocks))))
    body = relabelled(body)
    questions, above = find_questions(body)
    sorter = PartSorter(body)
    for question, following in zip(questions, [*questions[1:], None], strict=False):
        question.before = above
        above = sorter.sort(question, following)
    questions = share_options(questions)
    left_out = [*place_between(questions, above), *sorter.left_out]
    remarks = give_listed_keys(questions, key_lists)
    take_keys_after_stems(questions)
    left_out = read_asides(questions, left_out)
    if sorter.has_points or any("points" in question.fields for question in questions):
        remarks.append("The questions' points were not read, as an exam sets its own.")
    return PaperLayout(questions, [line for line in left_out if not line.is_blank], remarks)


def _with_plain_answers(lines: Sequence[PaperLine]) -> Iterator[PaperLine]:
    """“Correct:” before the whole text of an option above it is an answer line, however long."""
    names: set[str] = set()
    for line in lines:
        opening = None if line.is_answer else line.opens_with(wording.MAYBE_ANSWER)
        if line.number is not None:
            names = set()
        elif line.label and line.places:
            names |= {fold_heading(line.body.text), fold_heading(line.label.name)} - {""}
        if opening and fold_heading((stated := line.after(opening).body).text) in names:
            yield PaperLine.of(Paragraph([Text("Answer: "), *stated.content]), line.is_wrapped)
        else:
            yield line


def _lines(blocks: Sequence[Block]) -> list[PaperLine]:
    return one_option_to_a_line(list(_unfolded_lines(blocks)))


def _unfolded_lines(blocks: Sequence[Block]) -> Iterator[PaperLine]:
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if isinstance(block, Paragraph):
            yield from lines_of(block, following)
        else:
            yield from _table_lines(block)


def _table_lines(table: TableBlock) -> list[PaperLine]:
    intact = PaperLine.of(table)
    if any(paragraph.style_name in WORD_STYLES for paragraph in paragraphs([table])):
        intact.role = WordStyle.CONTINUED
        # Word itself knows only rows of headings.
        for cell in (cell for row in table.rows for cell in row):
            styles = {paragraph.style_name for paragraph in paragraphs(cell.blocks)}
            cell.is_header = WordStyle.HEADER_CELL in styles
        return [intact]
    if table_keys(table):
        return [intact]
    lines = in_letter_order(_lines(unfolded(table)))
    is_box = sum(map(len, table.rows)) == 1
    if not (is_box or _lays_out_questions(lines)):
        return [intact]
    origin = None if is_box else SourceTable(table, len(lines))
    for line in lines:
        line.origin = line.origin or origin
    return lines


def _lays_out_questions(lines: Sequence[PaperLine]) -> bool:
    places = {place for line in lines for place in line.places}
    numbers = [line for line in lines if line.number is not None]
    is_one_stem = numbers == lines[:1] and len(lines[0].text.split()) > 4 if numbers else False
    return places >= {0, 1} or is_one_stem or any(line.explains for line in lines[:1])
