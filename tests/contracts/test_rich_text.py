from uuid import uuid4

import pytest

from journey_contracts.items import Edit, Image, ItemContent, Option
from journey_contracts.rewording import reworded
from journey_contracts.rich_text import (
    Formula,
    ListItem,
    Paragraph,
    PlacedImage,
    Table,
    TableCell,
    TextRun,
    plain_text,
)

FIGURE = PlacedImage(id=uuid4(), alt="A blood film")


def paragraph(*content):
    runs = (TextRun(text=part) if isinstance(part, str) else part for part in content)
    return Paragraph(content=tuple(runs))


def cell(text, **more):
    return TableCell(content=(TextRun(text=text),), **more)


HISTORY = paragraph("She has 10", TextRun(text="5", script="superscript"), " colonies.", FIGURE)
LABS = Table(
    rows=(
        (cell("Sample", is_header=True), cell("Test", is_header=True), cell("Value")),
        (cell("Serum", rows=2), cell("Na"), cell("140")),
        (cell("K"), cell("6.8")),
    )
)
PLAIN = ItemContent(
    style="recall",
    lead_in="Which drug?",
    options=(Option(text="Insulin", correct=True), Option(text="Digoxin", correct=False)),
)
RICH = Edit(rich_vignette=(HISTORY, LABS)).applied_to(PLAIN)


def test_plain_text_keeps_exponents_labels_formulas_and_merged_cells():
    steps = [ListItem(label=label, content=(TextRun(text="Step"),)) for label in ("II.", "III.")]
    half = paragraph(Formula(latex=r"\frac{1}{2}", text="1/2"))
    assert plain_text([HISTORY, *steps, LABS, half]) == (
        "She has 10⁵ colonies.\n\nII. Step\nIII. Step\n\n"
        "Sample | Test | Value\nSerum | Na | 140\nSerum | K | 6.8\n\n1/2"
    )


def test_a_plain_item_is_stored_with_no_new_field():
    stored = PLAIN.model_dump()
    assert [*stored] == [
        *("vignette", "lead_in", "options", "rationale", "images"),
        *("style", "sources", "argument"),
    ]
    assert "rich_text" not in stored["options"][0]
    assert Edit(rich_lead_in=(paragraph("Which drug?"),)).applied_to(PLAIN) == PLAIN


def test_rich_text_sets_the_plain_text_and_lists_its_images():
    assert RICH.vignette == plain_text([HISTORY, LABS])
    assert RICH.images == (Image(id=FIGURE.id, alt=FIGURE.alt),)
    assert ItemContent.model_validate_json(RICH.model_dump_json()) == RICH
    assert Edit(rich_vignette=(LABS,)).applied_to(RICH).images == ()


def test_an_explanations_image_is_no_exhibit():
    explained = Edit(rich_rationale=(paragraph(FIGURE),)).applied_to(PLAIN)
    assert explained.exhibits == []
    assert [image.id for image in explained.all_images] == [FIGURE.id]


@pytest.mark.parametrize("echoed", [{}, {"rich_vignette": RICH.rich_vignette}])
def test_a_plain_edit_keeps_the_formatting_of_what_it_leaves(echoed):
    assert Edit(vignette=RICH.vignette, **echoed).applied_to(RICH) == RICH
    edited = Edit(vignette=RICH.vignette.replace("She", "He"), **echoed).applied_to(RICH)
    assert edited.rich_vignette == (paragraph("He has 10⁵ colonies."), LABS)
    assert edited.images == RICH.images


def test_a_table_with_a_changed_value_stays_a_table():
    text = RICH.vignette.replace("6.8", "3.1")
    history, labs = reworded(RICH.rich_vignette, text)
    assert history == HISTORY
    assert labs.rows[0] == LABS.rows[0]
    assert plain_text([history, labs]) == text


def test_a_plain_client_can_remove_a_placed_image():
    edited = Edit(images=()).applied_to(RICH)
    assert edited.images == ()
    assert FIGURE not in edited.rich_vignette[0].content


def test_options_in_columns_read_as_plain_text_and_survive_a_plain_client():
    rows = [
        {"text": "", "cells": ("↑", "↓"), "correct": True},
        {"text": "", "cells": ("↓", "↓"), "correct": False},
    ]
    matrix = Edit(option_columns=("TSH", "T4"), options=rows).applied_to(PLAIN)
    assert [option.text for option in matrix.options] == ["TSH: ↑; T4: ↓", "TSH: ↓; T4: ↓"]
    echoed = [{"text": option.text, "correct": option.correct} for option in matrix.options]
    assert Edit(options=echoed).applied_to(matrix) == matrix
    echoed[1]["text"] = "Neither changes"
    plain = Edit(options=echoed).applied_to(matrix)
    assert (plain.option_columns, plain.options[1].text) == ((), "Neither changes")


def test_an_option_must_fill_every_column():
    rows = [{"text": "", "cells": ("↑",), "correct": correct} for correct in (True, False)]
    with pytest.raises(ValueError, match="all 2 columns"):
        Edit(option_columns=("TSH", "T4"), options=rows)
