"""Moodle XML."""

import base64
import posixpath
import re
from collections.abc import Sequence

from lxml import etree

from journey_contracts.items import Image
from journey_item_bank.formats.entries import Draft, Entry, Images, ItemFile, even
from journey_item_bank.formats.markup import Element, Prose, add, as_html, decoded_base64, xml_file

_CONTEXT = re.compile(r"^\$\w+\$/?(?:top(?:/|$))?")
_FULL_CREDIT = 99.5
_LONGEST_ID = 100


def category_of(path: str) -> str:
    return _CONTEXT.sub("", path.strip())


def read(root: Element, file: ItemFile) -> None:
    category, number = "", 0
    for question in root.iter("question"):
        kind = question.get("type") or "unknown"
        if kind == "category":
            category = category_of(question.findtext("category/text") or "")
            continue
        number += 1
        draft = Draft(file, f"question {number}")
        draft.entitle(question.findtext("name/text") or "")
        draft.id = (question.findtext("idnumber") or "").strip() or draft.id
        if (question.findtext("single") or "").strip().lower() in ("false", "0"):
            kind = "multiple answers"
        if kind not in ("multichoice", "truefalse"):
            file.skip_type(draft.id, draft.place, kind)
            continue
        draft.category = category
        draft.tags = [tag.text or "" for tag in question.iterfind("tags/tag/text")]
        _read_question(question, draft)
        draft.finish()


def _read_question(question: Element, draft: Draft) -> None:
    stem = _prose(question.find("questiontext"), draft)
    if old_image := decoded_base64(question.findtext("image_base64")):
        stem.image("image", data=old_image)
    draft.stem, draft.images = stem.text, stem.images
    draft.rationale = _prose(question.find("generalfeedback"), draft).text
    credits = []
    for answer in question.iterfind("answer"):
        text, reason = _prose(answer, draft), _prose(answer.find("feedback"), draft).text
        said = text.text.capitalize() if question.get("type") == "truefalse" else text.text
        draft.add_option(said, reason=reason, images=text.images)
        fraction = (answer.get("fraction") or "").strip().replace(",", ".")
        credits.append(float(fraction) if re.fullmatch(r"-?\d+(?:\.\d+)?", fraction) else 0)
    if max(credits, default=0) >= _FULL_CREDIT:
        draft.mark_best(credits)
    else:
        draft.key_doubt = "No option gets full credit."


def _prose(element: Element | None, draft: Draft) -> Prose:
    files = {} if element is None else {it.get("name"): it.text for it in element.iterfind("file")}
    prose = Prose(draft, lambda address: decoded_base64(files.get(posixpath.basename(address))))
    if element is None or (text := element.find("text")) is None:
        return prose
    if len(text):
        return prose.element(text)
    return formatted(prose, text.text or "", element.get("format") or "")


def formatted(prose: Prose, text: str, format: str) -> Prose:
    """Moodle's own format is text with its line breaks, in which HTML may stand."""
    if format == "markdown":
        from markdown_it import MarkdownIt

        return prose.html(MarkdownIt().render(text))
    has_tags = re.search(r"</\w+>|<(?:br|img)\b", text)
    if format == "html" or (has_tags and not format.startswith("plain")):
        return prose.html(text)
    return prose.plain(text)


def write(entries: Sequence[Entry], images: Images) -> bytes:
    def text(parent: Element, tag: str, said: str, attached: Sequence[Image] = ()) -> Element:
        element = add(parent, tag, format="html")
        shown = [(f"@@PLUGINFILE@@/{images[each.id].name}", each.alt) for each in attached]
        add(element, "text", as_html(said, shown))
        for image in dict.fromkeys(images[each.id] for each in attached):
            data = base64.b64encode(image.data).decode()
            add(element, "file", data, name=image.name, path="/", encoding="base64")
        return element

    quiz, category = etree.Element("quiz"), ""
    for entry in entries:
        if entry.category != category:
            category = entry.category
            path = f"$course$/top/{category}".rstrip("/")
            add(add(quiz, "question", type="category"), "category/text", path)
        question = add(quiz, "question", type="multichoice")
        add(question, "name/text", entry.title)
        text(question, "questiontext", entry.item.stem, entry.item.images)
        text(question, "generalfeedback", entry.item.rationale)
        add(question, "defaultgrade", "1")
        add(question, "idnumber", entry.label if len(entry.label) <= _LONGEST_ID else "")
        add(question, "single", "true")
        add(question, "shuffleanswers", "false")
        add(question, "answernumbering", "ABCD")
        for option in entry.item.options:
            answer = text(question, "answer", option.text, option.images)
            answer.set("fraction", "100" if option.correct else "0")
            text(answer, "feedback", option.reason)
        tags = add(question, "tags")
        for tag in entry.tags:
            add(tags, "tag/text", even(tag))
    return xml_file(quiz)
