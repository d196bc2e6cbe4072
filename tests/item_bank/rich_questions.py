"""Hypothesis strategies for questions with everything that one can hold."""

from uuid import UUID

from hypothesis import strategies as st

from journey_contracts.items import SharedCase
from journey_files.documents.model import Cell, Paragraph, Picture, Style, TableBlock, Text
from journey_files.formulas import formula
from journey_item_bank.formats.entries import EntryDraft, ItemFile
from tests.harness.questions import png

AWKWARD = [
    *("word ", "dose", " 5 mg", "µ≥", "<", ">", "+", "<b>", "&", "&amp;", "]]>", "'", '"', ","),
    *("\\(", "\\)", "\\[", "$$", "$", "*", "b. ", "*b. ", "1) ", "~ ", "@ ", "=1+1", "-", "|", ";"),
    *("\n", "Title: ", "Answer: C", "journey-lead-in"),
]
LATEX = [r"\frac{a}{b}", r"10^{-6}", r"\sqrt[3]{RR}", r"a<b", r"V_{max}"]
LISTS = [("•", "•"), ("1.", "2."), ("I.", "II."), ("(i)", "(ii)"), ("3.", "4."), ("a.", "b.")]

PHRASES = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=4).map("".join)
STYLES = st.one_of(
    st.just(Style()),
    st.builds(
        Style,
        bold=st.booleans(),
        italic=st.booleans(),
        underline=st.booleans(),
        script=st.sampled_from([None, None, "superscript", "subscript"]),
    ),
)
RUNS = st.builds(Text, PHRASES, STYLES)
FORMULAS = st.sampled_from(LATEX).map(formula)
PICTURES = st.sampled_from(
    [Picture(f"{colour}.png", png(colour), f'A "{colour}" <square>') for colour in ("red", "blue")]
)
# Every paragraph has a word, so that none is left empty.
CONTENT = st.builds(
    lambda before, after: [*before, Text("text"), *after],
    *[st.lists(st.one_of(RUNS, RUNS, FORMULAS, PICTURES), max_size=2)] * 2,
)
PARAGRAPHS = st.builds(Paragraph, CONTENT)


@st.composite
def lists(draw):
    first, second = (Text(label) for label in draw(st.sampled_from(LISTS)))
    inner = [Paragraph(draw(CONTENT), Text("•"), level=1)] if draw(st.booleans()) else []
    return [Paragraph(draw(CONTENT), first), *inner, Paragraph(draw(CONTENT), second)]


@st.composite
def tables(draw):
    def cell(**facts):
        return Cell([draw(PARAGRAPHS)], **facts)

    is_headed = draw(st.booleans())
    heading = [cell(is_header=is_headed), cell(is_header=is_headed)]
    body = draw(st.sampled_from(["plain", "wide", "tall"]))
    if body == "plain":
        return [TableBlock([heading, [cell(), Cell()]])]
    rows = [[cell(columns=2)]] if body == "wide" else [[cell(rows=2), cell()], [cell()]]
    return [TableBlock([heading, *rows])]


ONE_PARAGRAPH = PARAGRAPHS.map(lambda paragraph: [paragraph])
BLOCKS = st.lists(st.one_of(ONE_PARAGRAPH, lists(), tables()), min_size=1, max_size=2).map(
    lambda groups: [block for group in groups for block in group]
)
PLAIN = PHRASES.map(lambda phrase: f"{phrase} text".replace("\n\n", "\n"))
SHORT_TEXTS = st.one_of(PLAIN, ONE_PARAGRAPH)
TEXTS = st.one_of(PLAIN, ONE_PARAGRAPH, BLOCKS)
CELLS = st.one_of(st.sampled_from(["↑", "↓", "Normal"]), PLAIN)


@st.composite
def question_files(draw):
    """One question, or two that share a case."""
    file = ItemFile()
    is_shared = draw(st.booleans())
    vignette = draw(TEXTS if is_shared else st.one_of(st.just(""), TEXTS))
    for position in range(1, 2 + is_shared):
        draft = EntryDraft(file, f"question {position}", f"Q-{position}")
        draft.version = 1
        draft.keeps_images_placed = True
        draft.vignette = vignette
        draft.stem = draw(TEXTS)
        draft.rationale = draw(st.one_of(st.just(""), TEXTS))
        draft.category = draw(st.sampled_from(["", "Heart/Drugs"]))
        draft.tags = draw(st.sampled_from([[], ["week 1", "K & Na"]]))
        if is_shared:
            draft.stated_case = SharedCase(id=UUID(int=7), position=position)
        if draw(st.booleans()):
            draft.images = draft.attach(Picture("green.png", png("green"), "A green square"))
        _add_options(draw, draft)
        draft.finish()
    return file


def _add_options(draw, draft):
    draft.option_columns = draw(st.sampled_from([(), (), ("TSH", "Free T4 <&>")]))
    count = draw(st.integers(2, 3))
    for _ in range(count):
        reason = draw(st.one_of(st.just(""), st.just(""), TEXTS))
        if draft.option_columns:
            draft.add_option_row([draw(CELLS), draw(CELLS)], reason=reason)
        else:
            is_shown = draw(st.integers(0, 5)) == 5
            images = (
                draft.attach(Picture("black.png", png("black"), "A black square"))
                if is_shown
                else []
            )
            draft.add_option(draw(SHORT_TEXTS), reason=reason, images=images)
    draft.mark_key(draw(st.integers(0, count - 1)))
