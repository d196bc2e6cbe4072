"""What a reader's blocks become in a question."""

from journey_contracts.rich_text import ListItem, Paragraph, PlacedImage, TextRun
from journey_files.documents import model
from journey_files.documents.model import Picture, Style, Text, Unread
from journey_item_bank.formats.entries import EntryDraft, ItemFile, SharedText
from tests.harness.questions import png

BOLD = Style(bold=True)


def paragraph(*content, **facts):
    inlines = [Text(inline) if isinstance(inline, str) else inline for inline in content]
    return model.Paragraph(inlines, **facts)


def table(*rows):
    return model.TableBlock([[model.Cell([paragraph(text)]) for text in row] for row in rows])


def finished(*stem, file=None, case=None):
    draft = EntryDraft(file or ItemFile(), "question 1")
    draft.stem, draft.case = stem, case
    draft.finish()
    return draft.file.entries[-1]


def test_text_with_nothing_but_colour_and_stray_spaces_has_no_rich_twin():
    red = Text("man \t", Style(colour="red"))
    item = finished(paragraph(" A ", red, Text(" ", BOLD), "coughs. \n \nWhy?\xa0")).item
    assert (item.vignette, item.lead_in) == ("A man coughs.", "Why?")
    assert (item.rich_vignette, item.rich_lead_in) == (None, None)


def test_emphasis_and_exponents_are_kept_and_the_plain_text_spells_them_out():
    power = Text("5", Style(script="superscript"))
    item = finished(
        paragraph("Is 10", power, " ", Text("no", BOLD), Text("t", BOLD), " high?")
    ).item
    assert item.lead_in == "Is 10⁵ not high?"
    assert TextRun(text="not", bold=True) in item.rich_lead_in[0].content


def test_a_list_or_a_table_after_the_question_belongs_to_the_lead_in():
    statement = paragraph("Fever", label=Text("I."))
    item = finished(paragraph("A case."), table("ab"), paragraph("Which?"), statement).item
    assert (item.vignette, item.lead_in) == ("A case.\n\na | b", "Which?\n\nI. Fever")
    assert isinstance(item.rich_lead_in[-1], ListItem)


def test_an_image_keeps_its_place_and_before_the_lead_in_it_needs_none():
    first, last = Picture("a.png", png(), "Before"), Picture("b.png", png("blue"), "After")
    item = finished(paragraph(first), paragraph("What changed?"), paragraph(last)).item
    placed, attached = item.images
    assert item.rich_lead_in[1] == Paragraph(content=(PlacedImage(id=placed.id, alt="After"),))
    assert (attached.alt, item.rich_vignette, item.lead_in) == ("Before", None, "What changed?")


def test_what_was_not_read_is_a_remark_on_the_question():
    inner = model.TableBlock([[model.Cell([table("ab")])]])
    missing = Picture("ecg.png", None)
    entry = finished(inner, paragraph("Why \uf0ff", Unread("A chart was left out."), missing))
    assert entry.remarks == (
        "A table inside a table was read as lines of text. Check it.",
        "A character could not be read, and shows as \ufffd.",
        "A chart was left out.",
        "The image “ecg.png” is not in the file.",
    )


def test_a_shared_case_is_the_vignette_of_each_question_with_its_remarks():
    file = ItemFile()
    case = SharedText(file, [paragraph("A man faints.", Unread("A chart was left out."))])
    finished(paragraph("He is pale."), paragraph("Why?"), file=file, case=case)
    finished(paragraph("What next?"), file=file, case=case)
    finished(paragraph("Alone?"), file=file, case=SharedText(file, "A woman coughs."))
    file.settle_cases()
    first, second, alone = (entry.item for entry in file.entries)
    assert (first.vignette, first.lead_in) == ("A man faints.", "He is pale.\n\nWhy?")
    assert (first.case.id, first.case.position, second.case.position) == (second.case.id, 1, 2)
    assert file.entries[1].remarks == ("A chart was left out.",)
    assert (alone.vignette, alone.case) == ("A woman coughs.", None)


def test_options_in_columns_read_as_plain_text_too():
    draft = EntryDraft(ItemFile(), "question 1")
    draft.stem, draft.option_columns = "Which pattern?", ["TSH", "Free T4"]
    draft.add_option_row(["↑", [paragraph("↓")]])
    draft.finish()
    (option,) = draft.file.entries[0].item.options
    assert (option.text, option.cells) == ("TSH: ↑; Free T4: ↓", ("↑", "↓"))


def test_a_question_too_large_with_its_formatting_is_kept_as_plain_text():
    entry = finished(paragraph(*[Text("a", BOLD), Text("b")] * 2000))
    assert (entry.item.lead_in, entry.item.rich_lead_in) == ("ab" * 2000, None)
    assert "too long to keep its formatting" in entry.remarks[0]
