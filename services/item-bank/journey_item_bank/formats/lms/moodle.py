"""Moodle XML."""

import base64
import posixpath
import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from lxml import etree

from journey_contracts.items import Image, with_placed
from journey_contracts.rich_text import RichText
from journey_files.documents.html_writer import as_mathjax
from journey_files.documents.model import Picture
from journey_item_bank.formats.entries import EntryDraft, FileEntry, Images, ItemFile, tidy_lines
from journey_item_bank.formats.lms.feedback import UntiedFeedback
from journey_item_bank.formats.lms.item_html import (
    Html,
    ItemWriter,
    plain_html,
    read_options,
    read_stem,
    typed_html,
)
from journey_item_bank.formats.lms.shared_passages import QuizPassage
from journey_item_bank.formats.xml_elements import Element, add, decoded_base64, xml_file

_CONTEXT = re.compile(r"^\$\w+\$/?(?:top(?:/|$))?")
_FILES = "@@PLUGINFILE@@"
_NOT_QUESTIONS = ("category", "description")
_FULL_CREDIT = 99.5
_LONGEST_ID = 100


def category_of(path: str) -> str:
    return _CONTEXT.sub("", path.strip())


def read(root: Element, file: ItemFile) -> None:
    category = ""
    passages: list[QuizPassage] = []
    followers = 0
    for question in root.iter("question"):
        kind = question.get("type") or "unknown"
        if kind == "category":
            category = category_of(question.findtext("category/text") or "")
            followers = 0
        elif kind == "description":
            passages.append(QuizPassage(file, _html(question.find("questiontext")).blocks()))
            later = (sibling.get("type") for sibling in question.itersiblings("question"))
            followers = len(list(takewhile(lambda type: type not in _NOT_QUESTIONS, later)))
        else:
            draft = EntryDraft(file, file.next_place)
            draft.category = category
            if followers:
                passages[-1].head_next(draft, followers)
            _read_question(question, kind, draft)
    for passage in passages:
        passage.name_if_unused()


def _read_question(question: Element, kind: str, draft: EntryDraft) -> None:
    draft.entitle(question.findtext("name/text") or "")
    draft.id = (question.findtext("idnumber") or "").strip() or draft.id
    if (question.findtext("single") or "").strip().lower() in ("false", "0"):
        kind = "multiple answers"
    if kind not in ("multichoice", "truefalse"):
        draft.file.skip_type(draft.id, draft.place, kind)
        return
    draft.tags = [tag.text or "" for tag in question.iterfind("tags/tag/text")]
    stem = question.find("questiontext")
    read_stem(draft, _html(stem))
    if old_image := decoded_base64(question.findtext("image_base64")):
        draft.images += draft.attach(Picture("image", old_image))
    if any((hint.text or "").strip() for hint in question.iterfind("hint/text")):
        draft.notes.append("Its hints were left out.")
    _read_answers(question, "" if stem is None else stem.get("format", ""), draft)
    draft.finish()


def _read_answers(question: Element, format: str, draft: EntryDraft) -> None:
    """A text that states no format has that of the question."""
    feedback = UntiedFeedback(
        general=[_html(question.find("generalfeedback"), format).blocks()],
        if_right=[_html(question.find("correctfeedback"), format).blocks()],
        if_wrong=[_html(question.find("incorrectfeedback"), format).blocks()],
    )
    draft.rationale = feedback.rationale
    answers = question.findall("answer")
    if question.get("type") == "truefalse":
        for text in question.iterfind("answer/text"):
            text.text = (text.text or "").strip().capitalize()
    credits = [_credit(answer) for answer in answers]
    reasons = [
        feedback.reason([_html(answer.find("feedback"), format).blocks()], is_key=credit > 0)
        for answer, credit in zip(answers, credits, strict=True)
    ]
    read_options(draft, [_html(answer, format) for answer in answers], reasons)
    if max(credits, default=0) >= _FULL_CREDIT:
        draft.mark_best(credits)
    else:
        draft.key_doubt = "No option gets full credit."


def _credit(answer: Element) -> float:
    fraction = (answer.get("fraction") or "").strip().replace(",", ".")
    return float(fraction) if re.fullmatch(r"-?\d+(?:\.\d+)?", fraction) else 0


def _html(element: Element | None, usual_format: str = "") -> Html:
    files = {}
    for file in [] if element is None else element.iterfind("file"):
        name = file.get("name", "")
        files[name] = files[posixpath.join(file.get("path", "/"), name)] = file.text

    def fetch(address: str) -> bytes | None:
        path = address.removeprefix(_FILES)
        return decoded_base64(files.get(path) or files.get(posixpath.basename(path)))

    if element is None or (text := element.find("text")) is None:
        return Html("", fetch)
    if len(text):
        return Html(text, fetch)
    return Html(as_html(text.text or "", element.get("format", usual_format)), fetch)


def as_html(text: str, format: str) -> str:
    """A text in one of Moodle's formats. Its own, which has several names, is the default."""
    if format == "markdown":
        from markdown_it import MarkdownIt

        return str(MarkdownIt().enable(["table", "strikethrough"]).render(text))
    if format == "html":
        return text
    return plain_html(text) if format.startswith("plain") else typed_html(text)


def write(entries: Sequence[FileEntry], images: Images) -> bytes:
    quiz = etree.Element("quiz")
    category = ""
    for entry in entries:
        if entry.category != category:
            category = entry.category
            path = f"$course$/top/{category}".rstrip("/")
            add(add(quiz, "question", type="category"), "category/text", path)
        _write_question(add(quiz, "question", type="multichoice"), entry, images)
    return xml_file(quiz)


def _write_question(question: Element, entry: FileEntry, images: Images) -> None:
    writer = ItemWriter(images, _FILES, as_mathjax)

    def add_text(parent: Element, tag: str, html: str, shown: Iterable[Image]) -> Element:
        element = add(parent, tag, format="html")
        add(element, "text", html)
        for image in dict.fromkeys(images[image.id] for image in shown):
            data = base64.b64encode(image.data).decode()
            add(element, "file", data, name=image.name, path="/", encoding="base64")
        return element

    def add_feedback(parent: Element, tag: str, plain: str, rich: RichText | None) -> None:
        add_text(parent, tag, writer.text(plain, rich), with_placed((), [rich]))

    item = entry.item
    add(question, "name/text", entry.title)
    add_text(question, "questiontext", writer.stem(item), item.images)
    add_feedback(question, "generalfeedback", item.rationale, item.rich_rationale)
    add(question, "defaultgrade", "1")
    add(question, "idnumber", entry.label if len(entry.label) <= _LONGEST_ID else "")
    add(question, "single", "true")
    add(question, "shuffleanswers", "false")
    add(question, "answernumbering", "ABCD")
    for option in item.options:
        answer = add_text(question, "answer", writer.option(item, option), option.images)
        answer.set("fraction", "100" if option.correct else "0")
        add_feedback(answer, "feedback", option.reason, option.rich_reason)
    tags = add(question, "tags")
    for tag in entry.tags:
        add(tags, "tag/text", tidy_lines(tag))
