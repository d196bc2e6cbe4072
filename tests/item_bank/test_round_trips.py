"""Each export, read back, gives the same questions but for what its format says that it loses."""

from itertools import product

import pytest
from hypothesis import given, settings

from journey_contracts.items import ItemContent
from journey_contracts.rich_text import Paragraph, TextRun, plain_text
from journey_item_bank.formats.detection import read_items
from journey_item_bank.formats.entries import FileEntry
from journey_item_bank.formats.export_formats import EXPORTS, Feature
from journey_item_bank.imports.merge import merged
from tests.item_bank.rich_questions import question_files

FIELDS = {
    Feature.FORMATTING: (
        "rich_vignette",
        "rich_lead_in",
        "rich_rationale",
        "rich_text",
        "rich_reason",
    ),
    Feature.OPTION_COLUMNS: ("option_columns", "cells"),
    Feature.SHARED_CASES: ("case",),
}


def as_dumped(entry, lost):
    question = {"id": entry.id, "category": entry.category, "tags": entry.tags}
    question |= entry.item.model_dump(mode="json")
    if Feature.FORMATTING in lost:
        # Plain text does not say where a lead-in of several paragraphs begins.
        question |= {"vignette": "", "lead_in": entry.item.stem}
    return question


def without(lost, entry):
    question = as_dumped(entry, lost)
    parts = [question, *question["options"]]
    if Feature.TAGS in lost:
        question["tags"] = ()
    if Feature.IMAGES in lost:
        for part in parts:
            part["images"] = []
    gone = [name for feature in lost for name in FIELDS.get(feature, ())]
    for part, name in product(parts, gone):
        part.pop(name, None)
    return question


@pytest.mark.parametrize("format", EXPORTS)
@settings(max_examples=40)
@given(file=question_files())
def test_a_rich_question_comes_back_unchanged_but_for_the_declared_losses(format, file):
    export = EXPORTS[format]
    back = read_items(export.write(file.entries, file.images))
    assert [as_dumped(entry, export.loses) for entry in back.entries] == [
        without(export.loses, entry) for entry in file.entries
    ]
    assert [entry.remarks for entry in back.entries] == [() for _ in file.entries]
    if Feature.IMAGES not in export.loses:
        assert back.images == file.images
    for before, after in zip(file.entries, back.entries, strict=True):
        stored = ItemContent(**dict(before.item), style="recall")
        assert merged(after, stored, back.holds_rich_text) == stored


@pytest.mark.parametrize("format", EXPORTS)
def test_stray_spaces_in_stored_rich_text_do_not_make_its_export_a_change(format):
    runs = (TextRun(text="Is  10"), TextRun(text="5", script="superscript"), TextRun(text=" "))
    lead_in = (Paragraph(content=(*runs, TextRun(text="\xa0high? "))), Paragraph(content=()))
    options = [{"text": "Yes", "correct": True}, {"text": "No", "correct": False}]
    stored = ItemContent(
        style="recall", lead_in=plain_text(lead_in), rich_lead_in=lead_in, options=options
    )
    back = read_items(EXPORTS[format].write([FileEntry("Q", "", stored)], {}))
    assert merged(back.entries[0], stored, back.holds_rich_text) == stored
