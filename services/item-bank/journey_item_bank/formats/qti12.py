"""IMS QTI 1.2, as Canvas, Respondus and Blackboard write it."""

from collections.abc import Iterable, Sequence

from lxml import etree

from journey_contracts.items import LETTERS, Image
from journey_item_bank.formats.entries import Draft, Entry, Images, ItemFile, even
from journey_item_bank.formats.markup import (
    Element,
    Fetch,
    Prose,
    add,
    as_html,
    decoded_base64,
    xml_file,
)
from journey_item_bank.formats.packages import content_package

_SPACE = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_RESPONSES = ("response_lid", "response_str", "response_num", "response_xy", "response_grp")
_MATERIALS = ("mattext", "matemtext", "mat_formattedtext", "matimage", "matbreak")
_CHOICES = ("multiple_choice_question", "true_false_question", "")
_GENERAL = ("general_fb", "general", "correct_fb", "correct")


def read(root: Element, file: ItemFile, fetch: Fetch) -> None:
    for item in root.iter("item"):
        facts = _facts(item)
        place = f"question {len(file.entries) + len(file.skipped) + 1}"
        draft = Draft(file, place, item.get("ident") or facts.get("bbmd_asi_object_id"))
        if facts.get("journey_id"):
            draft.entitle(facts["journey_id"])
        if kind := _other_type(item, facts):
            file.skip_type(draft.id, place, kind)
            continue
        draft.category = facts.get("journey_category", _category(item))
        draft.tags = facts.get("journey_tags", "").split("\n")
        _read_item(item, draft, fetch)
        draft.finish()


def _facts(item: Element) -> dict[str, str]:
    fields = item.iter("qtimetadatafield")
    facts = {it.findtext("fieldlabel") or "": it.findtext("fieldentry") or "" for it in fields}
    return facts | {it.tag: it.text or "" for it in item.iter("bbmd_asi_object_id")}


def _other_type(item: Element, facts: dict[str, str]) -> str | None:
    if (kind := facts.get("question_type", "").strip()) not in _CHOICES:
        return kind.removesuffix("_question").replace("_", " ")
    responses = list(item.iter(*_RESPONSES))
    if len(responses) != 1:
        return "several responses" if responses else "text with no response"
    if responses[0].tag != "response_lid" or responses[0].find(".//render_choice") is None:
        return "free response"
    is_single = (responses[0].get("rcardinality") or "single").lower() == "single"
    return None if is_single else "multiple answers"


def _category(item: Element) -> str:
    above = (each for each in item.iterancestors("assessment", "objectbank", "section"))
    titles = [it.get("title") or _bank_title(it) for it in above]
    return "/".join(filter(None, reversed(titles)))


def _bank_title(bank: Element) -> str:
    fields = bank.iterfind("qtimetadata/qtimetadatafield[fieldlabel='bank_title']")
    return next((field.findtext("fieldentry") or "" for field in fields), "")


def _read_item(item: Element, draft: Draft, fetch: Fetch) -> None:
    def prose(materials: Iterable[Element]) -> Prose:
        gathered = Prose(draft, fetch)
        for each in materials:
            if each.tag == "matimage":
                data = decoded_base64(each.text)
                gathered.image(each.get("uri") or "image", each.get("label") or "", data)
            elif len(each):
                gathered.element(each)
            elif "html" in (each.get("texttype") or "") or each.tag == "mat_formattedtext":
                gathered.html(each.text or "")
            else:
                gathered.plain(each.text or "")
        return gathered

    shown = (each for part in item.iter("presentation") for each in part.iter(*_MATERIALS))
    stem = prose(each for each in shown if next(each.iterancestors("response_label"), None) is None)
    draft.stem, draft.images = stem.text, stem.images
    feedback = {
        it.get("ident"): prose(it.iter(*_MATERIALS)).text for it in item.iter("itemfeedback")
    }
    general = [name for name in _GENERAL if feedback.get(name)]
    draft.rationale = "\n\n".join(dict.fromkeys(feedback[name] for name in general))
    labels = list(item.iter("response_label"))
    conditions = [(_chosen(each), each) for each in item.iter("respcondition")]
    credits = []
    for label in labels:
        own = [each for chosen, each in conditions if (label.get("ident") or "").strip() in chosen]
        links = [it.get("linkrefid") for each in own for it in each.iter("displayfeedback")]
        named = dict.fromkeys([*links, label.get("ident")])
        reasons = [feedback[it] for it in named if feedback.get(it) and it not in _GENERAL]
        text = prose(label.iter(*_MATERIALS))
        draft.add_option(text.text, reason="\n\n".join(reasons), images=text.images)
        credits.append(max((_credit(it) for each in own for it in each.iter("setvar")), default=0))
    draft.mark_best(credits)


def _chosen(condition: Element) -> set[str]:
    """The options whose choice meets it."""
    tests = condition.iter("varequal")
    return {(it.text or "").strip() for it in tests if next(it.iterancestors("not"), None) is None}


def _credit(setting: Element) -> float:
    value = (setting.text or "").strip()
    # Desire2Learn counts wrong answers in a variable of their own.
    if "incorrect" in (setting.get("varname") or "").lower():
        return 0
    try:
        points = 100.0 if value.lower() == "score.max" else float(value)
    except ValueError:
        return 0
    return -points if (setting.get("action") or "").lower() == "subtract" else points


def write(entries: Sequence[Entry], images: Images) -> bytes:
    root = etree.Element(f"{{{_SPACE}}}questestinterop", nsmap={None: _SPACE})  # type: ignore[dict-item]
    assessment = add(root, "assessment", ident="journey", title="Journey OS items")
    section = add(assessment, "section", ident="root_section")
    for number, entry in enumerate(entries, 1):
        _write_item(add(section, "item", ident=entry.identifier(number)), entry, images)
    files = {f"images/{image.name}": image.data for image in images.values()}
    resource = ["items.xml", *files]
    return content_package("imsqti_xmlv1p2", [resource], {"items.xml": xml_file(root)} | files)


def _write_item(element: Element, entry: Entry, images: Images) -> None:
    def material(parent: Element, text: str, attached: Sequence[Image] = ()) -> None:
        shown = [(f"images/{images[each.id].name}", each.alt) for each in attached]
        add(parent, "material/mattext", as_html(text, shown), texttype="text/html")

    item = entry.item
    element.set("title", entry.title)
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
        add(field, "fieldentry", even(value))
    presentation = add(element, "presentation")
    material(presentation, item.stem, item.images)
    response = add(presentation, "response_lid", ident="response1", rcardinality="Single")
    choices = add(response, "render_choice")
    processing = add(element, "resprocessing")
    add(
        processing,
        "outcomes/decvar",
        varname="SCORE",
        vartype="Decimal",
        minvalue="0",
        maxvalue="100",
    )

    def condition(letter: str | None, goes_on: str) -> Element:
        made = add(processing, "respcondition", **{"continue": goes_on})
        if letter is None:
            add(made, "conditionvar/other")
        else:
            add(made, "conditionvar/varequal", letter, respident="response1")
        return made

    lettered = list(zip(LETTERS, item.options, strict=False))
    for letter, text in [(None, item.rationale), *((it, each.reason) for it, each in lettered)]:
        if text:
            name = f"{letter or 'general'}_fb"
            add(
                condition(letter, "Yes"), "displayfeedback", feedbacktype="Response", linkrefid=name
            )
            material(add(add(element, "itemfeedback", ident=name), "flow_mat"), text)
    for letter, option in lettered:
        material(add(choices, "response_label", ident=letter), option.text, option.images)
        if option.correct:
            add(condition(letter, "No"), "setvar", "100", action="Set", varname="SCORE")
