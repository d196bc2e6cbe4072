"""Writes a QTI 2.1 package, in the ways that Canvas reads."""

from collections.abc import Sequence

from lxml import etree

from journey_contracts.items import LETTERS, ItemText
from journey_files.documents.html_writer import as_mathml
from journey_item_bank.formats.entries import FileEntry, Images
from journey_item_bank.formats.lms.item_html import ItemWriter
from journey_item_bank.formats.packages import IMAGE_FOLDER, QTI21, content_package, image_files
from journey_item_bank.formats.xml_elements import Element, add, new_root, xml_file

TOOL = "Journey OS"
# Canvas takes feedback for general by its name.
_GENERAL = "general_fb"


def write_qti21(entries: Sequence[FileEntry], images: Images) -> bytes:
    writer = ItemWriter(images, IMAGE_FOLDER, as_mathml, strict=True)
    files = image_files(entries, images)
    resources = []
    for number, entry in enumerate(entries, 1):
        name = f"item{number:05d}.xml"
        files[name] = xml_file(_item(entry, number, writer))
        resources.append([name, *image_files([entry], images)])
    return content_package("imsqti_item_xmlv2p1", resources, files)


def _item(entry: FileEntry, number: int, writer: ItemWriter) -> Element:
    item = entry.item
    root = new_root(QTI21, "assessmentItem")
    root.attrib.update({"identifier": entry.identifier(number), "title": entry.title})
    root.attrib.update({"adaptive": "false", "timeDependent": "false", "toolName": TOOL})
    if entry.category:
        root.set("label", entry.category)
    _add_declarations(root, item)
    body = add(root, "itemBody")
    # Canvas reads only the paragraphs and divisions of a body, and would drop a table.
    body.append(_division(writer.stem(item)))
    choices = add(
        body, "choiceInteraction", responseIdentifier="RESPONSE", shuffle="false", maxChoices="1"
    )
    processing = add(root, "responseProcessing")
    if_right = _if_response_is(processing, "correct", None, identifier="RESPONSE")
    add(add(if_right, "setOutcomeValue", identifier="SCORE"), "baseValue", "1", baseType="float")
    for letter, option in zip(LETTERS, item.options, strict=False):
        choice = add(choices, "simpleChoice", identifier=letter)
        choice.extend(_division(writer.option(item, option)))
        if reason := writer.text(option.reason, option.rich_reason):
            if_chosen = _if_response_is(processing, "baseValue", letter, baseType="identifier")
            _add_feedback(root, if_chosen, f"{letter}_fb", reason)
    if rationale := writer.text(item.rationale, item.rich_rationale):
        _add_feedback(root, processing, _GENERAL, rationale)
    return root


def _division(html: str) -> Element:
    division = etree.fromstring(f'<div xmlns="{QTI21}">{html}</div>')
    # QTI 2.1 can't underline, and a word such as "not" must still stand out.
    for underlined in division.iterfind(f".//{{{QTI21}}}span[@class='underline']"):
        underlined.tag = f"{{{QTI21}}}em"
    return division


def _add_declarations(root: Element, item: ItemText) -> None:
    def declare(tag: str, name: str, cardinality: str, base_type: str) -> Element:
        return add(root, tag, identifier=name, cardinality=cardinality, baseType=base_type)

    response = declare("responseDeclaration", "RESPONSE", "single", "identifier")
    for letter, option in zip(LETTERS, item.options, strict=False):
        if option.correct:
            add(response, "correctResponse/value", letter)
    add(declare("outcomeDeclaration", "SCORE", "single", "float"), "defaultValue/value", "0")
    declare("outcomeDeclaration", "FEEDBACK", "multiple", "identifier")


def _if_response_is(processing: Element, tag: str, text: str | None, **attributes: str) -> Element:
    """Adds a branch, which is taken if the response matches this element."""
    branch = add(processing, "responseCondition/responseIf")
    match = add(branch, "match")
    add(match, "variable", identifier="RESPONSE")
    add(match, tag, text, **attributes)
    return branch


def _add_feedback(root: Element, rules: Element, name: str, html: str) -> None:
    shown = add(add(rules, "setOutcomeValue", identifier="FEEDBACK"), "multiple")
    add(shown, "variable", identifier="FEEDBACK")
    add(shown, "baseValue", name, baseType="identifier")
    division = _division(html)
    # Of an option's feedback, Canvas keeps the first `p` alone, or else the first `div`.
    for paragraph in division.iter(f"{{{QTI21}}}p"):
        paragraph.tag = f"{{{QTI21}}}div"
    feedback = add(root, "modalFeedback", outcomeIdentifier="FEEDBACK", identifier=name)
    feedback.set("showHide", "show")
    feedback.append(division)
