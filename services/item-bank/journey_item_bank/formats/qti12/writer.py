"""Writes a QTI 1.2 package, with the names that Canvas gives its fields and its feedback."""

from collections.abc import Sequence

from journey_contracts.items import LETTERS, ItemText
from journey_files.documents.html_writer import as_mathjax
from journey_item_bank.formats.entries import FileEntry, Images, tidy_lines
from journey_item_bank.formats.lms.item_html import ItemWriter
from journey_item_bank.formats.packages import IMAGE_FOLDER, content_package, image_files
from journey_item_bank.formats.xml_elements import Element, add, new_root, xml_file

_SPACE = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_RESPONSE = "response1"


def write_qti12(entries: Sequence[FileEntry], images: Images) -> bytes:
    root = new_root(_SPACE, "questestinterop")
    assessment = add(root, "assessment", ident="journey", title="Journey OS items")
    section = add(assessment, "section", ident="root_section")
    writer = ItemWriter(images, IMAGE_FOLDER, as_mathjax)
    for number, entry in enumerate(entries, 1):
        element = add(section, "item", ident=entry.identifier(number), title=entry.title)
        _add_metadata(element, entry)
        _add_presentation(element, entry.item, writer)
        _add_processing(element, entry.item, writer)
    files = image_files(entries, images)
    resource = ["items.xml", *files]
    return content_package("imsqti_xmlv1p2", [resource], {"items.xml": xml_file(root)} | files)


def _add_metadata(element: Element, entry: FileEntry) -> None:
    metadata = add(element, "itemmetadata/qtimetadata")
    facts = {
        "question_type": "multiple_choice_question",
        "points_possible": "1",
        "journey_id": entry.title,
        "journey_category": entry.category,
        "journey_tags": "\n".join(entry.tags),
    }
    for label, value in facts.items():
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", tidy_lines(value))


def _add_presentation(element: Element, item: ItemText, writer: ItemWriter) -> None:
    presentation = add(element, "presentation")
    _add_material(presentation, writer.stem(item))
    response = add(presentation, "response_lid", ident=_RESPONSE, rcardinality="Single")
    choices = add(response, "render_choice")
    for letter, option in zip(LETTERS, item.options, strict=False):
        _add_material(add(choices, "response_label", ident=letter), writer.option(item, option))


def _add_processing(element: Element, item: ItemText, writer: ItemWriter) -> None:
    processing = add(element, "resprocessing")
    limits = {"minvalue": "0", "maxvalue": "100"}
    add(processing, "outcomes/decvar", varname="SCORE", vartype="Decimal", **limits)
    lettered = dict(zip(LETTERS, item.options, strict=False))
    feedback: dict[str | None, str] = {None: writer.text(item.rationale, item.rich_rationale)}
    for letter, option in lettered.items():
        feedback[letter] = writer.text(option.reason, option.rich_reason)
    for chosen, html in feedback.items():
        if html:
            name = f"{chosen or 'general'}_fb"
            condition = _add_condition(processing, chosen, goes_on="Yes")
            add(condition, "displayfeedback", feedbacktype="Response", linkrefid=name)
            _add_material(add(add(element, "itemfeedback", ident=name), "flow_mat"), html)
    for letter, option in lettered.items():
        if option.correct:
            condition = _add_condition(processing, letter, goes_on="No")
            add(condition, "setvar", "100", action="Set", varname="SCORE")


def _add_condition(processing: Element, chosen: str | None, goes_on: str) -> Element:
    condition = add(processing, "respcondition", **{"continue": goes_on})
    if chosen is None:
        add(condition, "conditionvar/other")
    else:
        add(condition, "conditionvar/varequal", chosen, respident=_RESPONSE)
    return condition


def _add_material(parent: Element, html: str) -> None:
    add(parent, "material/mattext", html, texttype="text/html")
