"""IMS QTI 2.1: one file for each item."""

import re
from collections.abc import Sequence

from lxml import etree

from journey_contracts.items import LETTERS, Image
from journey_item_bank.formats.entries import Draft, Entry, Images, ItemFile
from journey_item_bank.formats.markup import Element, Fetch, Prose, add, as_html, xml_file
from journey_item_bank.formats.packages import content_package

_SPACE = "http://www.imsglobal.org/xsd/imsqti_v2p1"
_TOOL = "Journey OS"
_FEEDBACK = ("feedbackInline", "feedbackBlock")
# A rubric may be for the marker's eyes, and give the answer away.
_NOT_THE_STEM = ("simpleChoice", "rubricBlock", *_FEEDBACK)


def read(item: Element, file: ItemFile, fetch: Fetch) -> None:
    draft = Draft(file, f"question {len(file.entries) + len(file.skipped) + 1}")
    draft.id = item.get("identifier")
    if item.get("toolName") == _TOOL:
        draft.entitle(item.get("title") or "")
        draft.category = item.get("label") or ""
    interactions = [each for each in item.iter(etree.Element) if each.tag.endswith("Interaction")]
    body = item.find("itemBody")
    if len(interactions) != 1 or body is None:
        file.skip_type(draft.id, draft.place, f"{len(interactions)} responses")
        return
    (interaction,) = interactions
    named = interaction.get("responseIdentifier")
    declared = [it for it in item.iter("responseDeclaration") if it.get("identifier") == named]
    if interaction.tag != "choiceInteraction":
        kind = re.sub("(?=[A-Z])", " ", interaction.tag.removesuffix("Interaction")).lower()
        file.skip_type(draft.id, draft.place, kind)
        return
    is_multiple = any(each.get("cardinality") != "single" for each in declared)
    if is_multiple and interaction.get("maxChoices") != "1":
        file.skip_type(draft.id, draft.place, "multiple answers")
        return
    stem = Prose(draft, fetch, _NOT_THE_STEM).element(body)
    draft.stem, draft.images = stem.text, stem.images
    _read_choices(item, draft, fetch)
    names = [choice.get("identifier") for choice in interaction.iter("simpleChoice")]
    right = {
        (it.text or "").strip()
        for each in declared
        for it in each.iterfind("correctResponse/value")
    }
    if right:
        draft.mark_key(*(at for at, name in enumerate(names) if name in right))
    else:
        mapped = {
            it.get("mapKey"): _points(it) for each in declared for it in each.iter("mapEntry")
        }
        draft.mark_best([mapped.get(name, 0) for name in names])
    draft.finish()


def _points(entry: Element) -> float:
    try:
        return float(entry.get("mappedValue") or 0)
    except ValueError:
        return 0


def _read_choices(item: Element, draft: Draft, fetch: Fetch) -> None:
    feedback: dict[str | None, Prose] = {}
    for each in item.iter("modalFeedback", *_FEEDBACK):
        owner = next(each.iterancestors("simpleChoice"), each)
        feedback.setdefault(owner.get("identifier"), Prose(draft, fetch)).element(each)
    for choice in item.iter("simpleChoice"):
        text = Prose(draft, fetch, _FEEDBACK).element(choice)
        reason = feedback.pop(choice.get("identifier"), None)
        draft.add_option(text.text, reason=reason.text if reason else "", images=text.images)
    draft.rationale = "\n\n".join(each.text for each in feedback.values())


def write(entries: Sequence[Entry], images: Images) -> bytes:
    files = {f"images/{image.name}": image.data for image in images.values()}
    resources = []
    for number, entry in enumerate(entries, 1):
        name = f"item{number:05d}.xml"
        files[name] = xml_file(_item(entry, number, images))
        resources.append([name, *(f"images/{images[it.id].name}" for it in entry.item.all_images)])
    return content_package("imsqti_item_xmlv2p1", resources, files)


def _item(entry: Entry, number: int, images: Images) -> Element:
    def fill(parent: Element, text: str, attached: Sequence[Image] = ()) -> Element:
        shown = [(f"images/{images[each.id].name}", each.alt) for each in attached]
        parent.extend(etree.fromstring(f'<div xmlns="{_SPACE}">{as_html(text, shown)}</div>'))
        return parent

    item = entry.item
    root = etree.Element(f"{{{_SPACE}}}assessmentItem", nsmap={None: _SPACE})  # type: ignore[dict-item]
    root.attrib.update({"identifier": entry.identifier(number), "title": entry.title})
    root.attrib.update({"adaptive": "false", "timeDependent": "false", "toolName": _TOOL})
    if entry.category:
        root.set("label", entry.category)
    single = {"cardinality": "single", "baseType": "identifier"}
    response = add(root, "responseDeclaration", identifier="RESPONSE", **single)
    score = add(
        root, "outcomeDeclaration", identifier="SCORE", cardinality="single", baseType="float"
    )
    add(score, "defaultValue/value", "0")
    add(root, "outcomeDeclaration", identifier="FEEDBACK", **single)
    body = fill(add(root, "itemBody"), item.stem, item.images)
    choices = add(
        body, "choiceInteraction", responseIdentifier="RESPONSE", shuffle="false", maxChoices="1"
    )
    _add_scoring(add(root, "responseProcessing"))
    for letter, option in zip(LETTERS, item.options, strict=False):
        fill(add(choices, "simpleChoice", identifier=letter), option.text, option.images)
        if option.correct:
            add(response, "correctResponse/value", letter)
        if option.reason:
            shown = {"outcomeIdentifier": "FEEDBACK", "identifier": letter, "showHide": "show"}
            fill(add(root, "modalFeedback", **shown), option.reason)
    if item.rationale:
        # It is hidden for a value that FEEDBACK never has, and so it is always shown.
        always = {"outcomeIdentifier": "FEEDBACK", "identifier": "RATIONALE", "showHide": "hide"}
        fill(add(root, "modalFeedback", **always), item.rationale)
    return root


def _add_scoring(processing: Element) -> None:
    if_right = add(processing, "responseCondition/responseIf")
    match = add(if_right, "match")
    add(match, "variable", identifier="RESPONSE")
    add(match, "correct", identifier="RESPONSE")
    add(add(if_right, "setOutcomeValue", identifier="SCORE"), "baseValue", "1", baseType="float")
    add(
        add(processing, "setOutcomeValue", identifier="FEEDBACK"), "variable", identifier="RESPONSE"
    )
