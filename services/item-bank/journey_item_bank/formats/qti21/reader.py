"""Reads the items of a QTI 2.1 or 2.2 package, with the passages that they share."""

import copy
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote, unquote

from lxml import etree

from journey_files.documents.html import parse_html
from journey_files.documents.model import Block, Paragraph, Unread
from journey_files.text.characters import tidy
from journey_files.text.decoding import decode
from journey_item_bank.formats.entries import EntryDraft, ItemFile, UnreadableItems
from journey_item_bank.formats.lms.feedback import UntiedFeedback, skip_if_vast
from journey_item_bank.formats.lms.item_html import Html, plain_html, read_options, read_stem
from journey_item_bank.formats.lms.shared_passages import QuizPassage
from journey_item_bank.formats.packages import Package
from journey_item_bank.formats.qti21.writer import TOOL
from journey_item_bank.formats.xml_elements import Element, empty, number_or_zero, parse_xml

_FEEDBACK = ("modalFeedback", "feedbackInline", "feedbackBlock")
_BRANCHES = ("responseIf", "responseElseIf")
_IF_WRONG = re.compile(r"wrong|incorrect|_IC$", re.IGNORECASE)
_IF_RIGHT = re.compile(r"correct|_C$", re.IGNORECASE)
_UNDERLINED = ("underline", "txt-underline")
# A passage within an item is copied into it, and thousands of items may have the same one.
_MOST_ELEMENTS_IN_PLACE = 500
_MOST_STYLE_SHEETS = 4
_LARGEST_STYLE_SHEET = 16 * 1024


class Qti21Reader:
    """Give it a package's tests before its items."""

    def __init__(self, file: ItemFile, package: Package) -> None:
        self._file = file
        self._package = package
        self._rubrics: list[QuizPassage] = []
        self._included: dict[str, Element | None] = {}
        self._passages: dict[tuple[str, ...], QuizPassage] = {}
        self.listed: dict[str, list[QuizPassage]] = {}
        """The items' files in the order of the tests, with what opens their sections."""

    def read_test(self, test: Element, name: str) -> None:
        opened = {}
        for section in test.iter("assessmentSection"):
            rubrics = [
                self._in_place(rubric, name)
                for rubric in section.iterchildren("rubricBlock")
                if _is_for_students(rubric)
            ]
            blocks = [block for rubric in rubrics for block in self._html(rubric, name).blocks()]
            if blocks:
                opened[section] = QuizPassage(self._file, blocks)
        self._rubrics += opened.values()
        for reference in test.iter("assessmentItemRef"):
            above = [opened[section] for section in reference.iterancestors() if section in opened]
            self.listed.setdefault(_resolved(reference.get("href", ""), name), above)

    def name_unused(self) -> None:
        for passage in self._rubrics:
            passage.name_if_unused()

    def read_item(self, item: Element, name: str) -> None:
        draft = EntryDraft(self._file, self._file.next_place, item.get("identifier"))
        if item.get("toolName") == TOOL:
            draft.entitle(item.get("title") or "")
            draft.category = item.get("label") or ""
        body = item.find("itemBody")
        kind = _other_type(item)
        if kind or body is None:
            self._file.skip_type(draft.id, draft.place, kind or "text with no response")
            return
        choices = list(item.iter("simpleChoice"))
        texts = list(item.iter(*_FEEDBACK))
        if skip_if_vast(draft, len(choices), len(texts)):
            return
        if css := self._style_sheets(item, name):
            for part in (body, *choices, *texts):
                etree.SubElement(part, "style").text = css
        if next(item.iter("printedVariable", "templateBlock", "templateInline"), None) is not None:
            draft.remarks.append("It has values that change from student to student. Check them.")
        self._read_stem(item, body, name, draft)
        self._read_choices(item, name, draft)
        draft.finish()

    def _style_sheets(self, item: Element, name: str) -> str:
        """They may hide text, strike it out or raise it."""
        links = islice(item.iterfind("stylesheet"), _MOST_STYLE_SHEETS)
        found = (self._package.find(unquote(link.get("href", "")), name) for link in links)
        decoded = (decode(data) for data in found if data and len(data) <= _LARGEST_STYLE_SHEET)
        return tidy(" ".join(sheet.text for sheet in decoded if sheet))

    def _read_stem(self, item: Element, body: Element, name: str, draft: EntryDraft) -> None:
        stem = copy.deepcopy(body)
        for rubric in stem.iter("rubricBlock"):
            # It may be for the marker's eyes, and give the answer away.
            rubric.tag = "div" if _is_for_students(rubric) else "simpleChoice"
        etree.strip_elements(stem, "simpleChoice", *_FEEDBACK, with_tail=False)
        shared = [
            _resolved(stimulus.get("href", ""), name)
            for stimulus in item.iterfind("assessmentStimulusRef")
        ]
        for link in _leading_links(stem):
            shared.append(_resolved(_address(link), name))
            empty(link, "div")
        if shared:
            self._shared_passage(tuple(shared)).head(draft)
        for passage in self.listed.get(name, []):
            passage.head_section(draft)
        read_stem(draft, self._html(self._in_place(stem, name), name))

    def _read_choices(self, item: Element, name: str, draft: EntryDraft) -> None:
        choices = list(item.iter("simpleChoice"))
        names = [choice.get("identifier", "") for choice in choices]
        credits = _credits(item, names)
        shown_for = _feedback_choices(item, set(names))
        feedback = UntiedFeedback()
        by_choice: dict[str, list[list[Block]]] = defaultdict(list)
        for element in item.iter(*_FEEDBACK):
            label = element.get("identifier", "")
            text = self._html(self._in_place(element, name), name).blocks()
            around = [
                choice.get("identifier", "") for choice in element.iterancestors("simpleChoice")
            ]
            if owners := around or shown_for.get(label):
                for owner in owners:
                    by_choice[owner].append(text)
            elif _IF_WRONG.search(label):
                feedback.if_wrong.append(text)
            else:
                (feedback.if_right if _IF_RIGHT.search(label) else feedback.general).append(text)
        draft.rationale = feedback.rationale
        options = [self._in_place(choice, name) for choice in choices]
        for option in options:
            etree.strip_elements(option, *_FEEDBACK, with_tail=False)
        reasons = [
            feedback.reason(by_choice[choice], credit > 0)
            for choice, credit in zip(names, credits, strict=True)
        ]
        read_options(draft, [self._html(option, name) for option in options], reasons)
        draft.mark_best(credits)

    def _html(self, element: Element, name: str) -> Html:
        return Html(element, partial(self._package.find, beside=name))

    def _in_place(self, element: Element, name: str) -> Element:
        """A copy as plain HTML, with what it includes from other files."""
        html = copy.deepcopy(element)
        html.tail = None
        for link in [inner for inner in html.iterdescendants() if _is_link(inner)]:
            included = self._include(_resolved(_address(link), name))
            if included is not None and sum(1 for _ in included.iter()) <= _MOST_ELEMENTS_IN_PLACE:
                empty(link, "div")
                link.append(copy.deepcopy(included))
            else:
                link.attrib.update({"data": _address(link), "type": "text/html"})
                link.tag = "object"
        for inner in html.iter(etree.Element):
            if inner is html or inner.tag in ("prompt", "choiceInteraction", "stimulusBody"):
                inner.tag = "div"
            elif inner.get("class") in _UNDERLINED:
                inner.tag = "u"
        return html

    def _shared_passage(self, paths: tuple[str, ...]) -> QuizPassage:
        if paths not in self._passages:
            blocks: list[Block] = []
            for path in paths:
                if (included := self._include(path)) is None:
                    missing = f"Its passage “{tidy(path)[-80:]}” is not in the file, or is damaged."
                    blocks.append(Paragraph([Unread(missing)]))
                else:
                    blocks += self._html(self._in_place(included, path), "").blocks()
            self._passages[paths] = QuizPassage(self._file, blocks)
        return self._passages[paths]

    def _include(self, path: str) -> Element | None:
        """The addresses of its images are made to start from the package's root."""
        if path not in self._included:
            root = _parsed(self._package.find(path, beside=""), path, self._file)
            for inner in [] if root is None else root.iter("img", "object"):
                attribute = "src" if inner.tag == "img" else "data"
                address = inner.get(attribute, "")
                if not re.match(r"\w+:|\$", address):
                    inner.set(attribute, quote(_resolved(address, path)))
            self._included[path] = root
        return self._included[path]


def _parsed(data: bytes | None, path: str, file: ItemFile) -> Element | None:
    if data is None:
        return None
    if path.lower().endswith((".xml", ".xhtml")):
        try:
            return parse_xml(data)
        except UnreadableItems:
            return None
    decoded = decode(data)
    if decoded is None:
        return None
    file.warn_of_encoding(decoded, path)
    return parse_html(plain_html(decoded.text) if path.lower().endswith(".txt") else decoded.text)


def _resolved(address: str, beside: str) -> str:
    path = unquote(re.split("[?#]", address)[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(beside), path))


def _is_for_students(rubric: Element) -> bool:
    return "candidate" in rubric.get("view", "").split()


def _is_link(element: Element) -> bool:
    """Whether it stands for the text of another file."""
    is_text = element.get("type", "").startswith(("text/", "application/xhtml"))
    return element.tag == "include" or (element.tag == "object" and is_text)


def _address(link: Element) -> str:
    return link.get("href") or link.get("data") or ""


def _leading_links(stem: Element) -> list[Element]:
    """Those that come before any of the item's own words."""
    links = []
    walk = etree.iterwalk(stem, events=("start", "end"))
    for event, element in walk:
        if event == "start" and _is_link(element):
            links.append(element)
            walk.skip_subtree()
        elif ((element.text if event == "start" else element.tail) or "").strip():
            break
    return links


def _other_type(item: Element) -> str | None:
    interactions = [
        inner for inner in item.iter(etree.Element) if inner.tag.endswith("Interaction")
    ]
    if len(interactions) != 1:
        return f"{len(interactions)} responses"
    (interaction,) = interactions
    if interaction.tag != "choiceInteraction":
        return re.sub("(?=[A-Z])", " ", interaction.tag.removesuffix("Interaction")).lower()
    is_multiple = any(declared.get("cardinality") != "single" for declared in _declarations(item))
    return "multiple answers" if is_multiple and interaction.get("maxChoices") != "1" else None


def _declarations(item: Element) -> list[Element]:
    named = {
        interaction.get("responseIdentifier") for interaction in item.iter("choiceInteraction")
    }
    return [found for found in item.iter("responseDeclaration") if found.get("identifier") in named]


def _credits(item: Element, names: Sequence[str]) -> list[float]:
    """From the right response, or else from the points that each choice is given."""
    declarations = _declarations(item)
    points: dict[str, float] = {
        (value.text or "").strip(): 1
        for declared in declarations
        for value in declared.iterfind("correctResponse/value")
    }
    points = points or {
        entry.get("mapKey", ""): number_or_zero(entry.get("mappedValue"))
        for declared in declarations
        for entry in declared.iter("mapEntry")
    }
    points = points or {
        rule.choice: number_or_zero(rule.value) for rule in _rules(item) if rule.outcome == "SCORE"
    }
    return [points.get(name, 0) for name in names]


class _ResponseRule(NamedTuple):
    """Making this choice gives an outcome this value."""

    choice: str
    outcome: str
    value: str


def _rules(item: Element) -> Iterator[_ResponseRule]:
    for branch in item.iter(*_BRANCHES):
        choice = branch.findtext("match/baseValue") or branch.findtext("member/baseValue")
        for setting in branch.iterchildren("setOutcomeValue") if choice else ():
            for value in setting.iter("baseValue"):
                outcome = setting.get("identifier", "").upper()
                yield _ResponseRule((choice or "").strip(), outcome, (value.text or "").strip())


def _feedback_choices(item: Element, names: set[str]) -> dict[str, set[str]]:
    """For each feedback's name, the choices that show it."""
    choices: dict[str, set[str]] = defaultdict(set)
    for rule in _rules(item):
        if rule.choice in names:
            choices[rule.value].add(rule.choice)
    return {name: {name} for name in names} | choices
