"""Reads the items of QTI 1.2 files."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from journey_files.documents.html import Fetch
from journey_files.documents.model import Block
from journey_item_bank.formats.entries import EntryDraft, ItemFile
from journey_item_bank.formats.lms.feedback import UntiedFeedback, skip_if_vast
from journey_item_bank.formats.lms.item_html import Html, read_options, read_stem
from journey_item_bank.formats.lms.shared_passages import QuizPassage
from journey_item_bank.formats.qti12.materials import Materials
from journey_item_bank.formats.xml_elements import Element, number_or_zero, parse_xml

_RESPONSES = ("response_lid", "response_str", "response_num", "response_xy", "response_grp")
_CHOICES = ("multiple_choice_question", "true_false_question", "")
_GENERAL = ("general_fb", "general")
_IF_RIGHT = ("correct_fb", "correct")
_IF_WRONG = ("general_incorrect_fb", "incorrect_fb", "incorrect")
_FOR_STUDENTS = ("all", "candidate")
_STIMULUS = "parent_stimulus_item_ident"


class Qti12Reader:
    """For all files of a package. Canvas has a question in its bank, and again in each quiz."""

    def __init__(self, file: ItemFile) -> None:
        self._file = file
        self._seen: set[tuple[str, int]] = set()
        self._stimuli: dict[str, QuizPassage] = {}
        """For the banks' items that a quiz has put under one."""

    def read(self, root: Element, fetch: Fetch) -> None:
        materials = Materials(root, fetch, self._file)
        items = list(root.iter("item"))
        passages = _Passages(self._file, materials, root, items, fetch)
        self._stimuli |= passages.of_bank_items
        found = set()
        for item in items:
            if item in passages.of_items:
                continue
            facts = _facts(item)
            name = item.get("ident") or facts.get("bbmd_asi_object_id")
            draft = EntryDraft(self._file, self._file.next_place, name)
            if name in self._stimuli:
                self._stimuli[name].head(draft)
            passages.head(draft, item, facts)
            identity = facts.get("assessment_question_identifierref") or name or "", _wording(item)
            found.add(identity)
            if identity in self._seen and draft.case is None:
                self._file.remark("Questions that are in the file more than once were read once.")
            else:
                _read_item(item, facts, materials, draft)
        self._seen |= found
        passages.name_unused()


class _Passages:
    """Those that open a section or a quiz, and the items that are only text."""

    def __init__(
        self,
        file: ItemFile,
        materials: Materials,
        root: Element,
        items: Sequence[Element],
        fetch: Fetch,
    ) -> None:
        self.of_items = {
            item: QuizPassage(file, materials.html(item.iterfind("presentation")).blocks())
            for item in items
            if next(item.iter(*_RESPONSES), None) is None
            and _facts(item).get("question_type", "text_only_question") == "text_only_question"
        }
        self._by_ident = {item.get("ident"): passage for item, passage in self.of_items.items()}
        self._of_sections = {
            section: QuizPassage(file, blocks)
            for section in root.iter("assessment", "section")
            if (
                blocks := materials.html(_openings(section)).blocks()
                or _description(section, fetch)
            )
        }
        # A stimulus of Canvas's New Quizzes is for the questions that name it, and no others.
        links = [link for link in root.iter("bankentry_item") if link.get(_STIMULUS)]
        named = {_facts(item).get(_STIMULUS) for item in items} - {None}
        named |= {link.get(_STIMULUS) for link in links}
        self.of_bank_items = {
            link.get("item_ref", ""): self._by_ident[link.get(_STIMULUS)]
            for link in links
            if link.get(_STIMULUS) in self._by_ident
        }
        self._before: dict[Element, tuple[QuizPassage, int]] = {}
        for place, item in enumerate(items):
            if item in self.of_items and item.get("ident") not in named:
                followers = list(self._followers(items, place))
                self._before |= dict.fromkeys(followers, (self.of_items[item], len(followers)))

    def head(self, draft: EntryDraft, item: Element, facts: dict[str, str]) -> None:
        sections = (above for above in item.iterancestors() if above in self._of_sections)
        if _STIMULUS in facts and facts[_STIMULUS] in self._by_ident:
            self._by_ident[facts[_STIMULUS]].head(draft)
        elif facts.get(_STIMULUS):
            draft.remarks.append("The case that it belongs to is not in the file.")
        elif item in self._before:
            passage, followers = self._before[item]
            passage.head_next(draft, followers)
        for section in sections:
            passage = self._of_sections[section]
            if section.tag == "assessment":
                passage.head_quiz(draft)
            else:
                passage.head_section(draft)

    def name_unused(self) -> None:
        awaited = set(self.of_bank_items.values())
        for passage in (*self._of_sections.values(), *self.of_items.values()):
            if passage not in awaited:
                passage.name_if_unused()

    def _followers(self, items: Sequence[Element], place: int) -> Iterator[Element]:
        parent = items[place].getparent()
        later = (items[after] for after in range(place + 1, len(items)))
        return takewhile(
            lambda item: item not in self.of_items and parent in set(item.iterancestors()), later
        )


def _openings(parent: Element) -> list[Element]:
    """A rubric may be for the marker's eyes, and give the answer away."""
    return [
        element
        for element in parent.iterchildren("presentation_material", "rubric")
        if element.get("view", "all").lower() in _FOR_STUDENTS
    ]


def _description(quiz: Element, fetch: Fetch) -> list[Block]:
    """Canvas keeps it in a file of its own."""
    name = f"{quiz.get('ident')}/assessment_meta.xml"
    settings = fetch(name) if quiz.tag == "assessment" else None
    text = settings and parse_xml(settings, f"“{name[-80:]}”").findtext("description")
    return Html(text, fetch).blocks() if text else []


def _facts(item: Element) -> dict[str, str]:
    facts = {
        field.findtext("fieldlabel", "").strip(): field.findtext("fieldentry", "").strip()
        for field in item.iter("qtimetadatafield")
    }
    return facts | {element.tag: element.text or "" for element in item.iter("bbmd_asi_object_id")}


def _wording(item: Element) -> int:
    parts = item.iterchildren("presentation", "resprocessing", "itemfeedback")
    elements = (element for part in parts for element in part.iter())
    return hash(tuple(((inner.text or "").strip(), inner.get("uri")) for inner in elements))


def _other_type(item: Element, facts: dict[str, str]) -> str | None:
    if (kind := facts.get("question_type", "")) not in _CHOICES:
        return kind.removesuffix("_question").replace("_", " ")
    responses = list(item.iter(*_RESPONSES))
    if len(responses) != 1:
        return "several responses" if responses else "text with no response"
    if responses[0].tag != "response_lid" or responses[0].find(".//render_choice") is None:
        return "free response"
    is_single = (responses[0].get("rcardinality") or "single").lower() == "single"
    return None if is_single else "multiple answers"


def _category(item: Element) -> str:
    above = item.iterancestors("assessment", "objectbank", "section")
    titles = [group.get("title") or _bank_title(group) for group in above]
    return "/".join(filter(None, reversed(titles)))


def _bank_title(bank: Element) -> str:
    """Metadata comes first, so a bank of thousands is not searched for it."""
    first = next(iter(bank))
    return first.findtext("qtimetadatafield[fieldlabel='bank_title']/fieldentry", "")


def _read_item(
    item: Element, facts: dict[str, str], materials: Materials, draft: EntryDraft
) -> None:
    if facts.get("journey_id"):
        draft.entitle(facts["journey_id"])
    if kind := _other_type(item, facts):
        draft.file.skip_type(draft.id, draft.place, kind)
        return
    options, texts = (len(item.findall(f".//{tag}")) for tag in ("response_label", "itemfeedback"))
    if skip_if_vast(draft, options, texts):
        return
    draft.category = facts["journey_category"] if "journey_category" in facts else _category(item)
    draft.tags = facts.get("journey_tags", "").split("\n")
    read_stem(draft, materials.html([*_openings(item), *item.iterfind("presentation")]))
    _read_choices(item, materials, draft)
    draft.finish()


def _read_choices(item: Element, materials: Materials, draft: EntryDraft) -> None:
    texts = {
        element.get("ident", ""): materials.html([element]).blocks()
        for element in item.iter("itemfeedback")
    }
    labels = list(item.iter("response_label"))
    names = [label.get("ident", "").strip() for label in labels]
    conditions: dict[str, list[Element]] = {name: [] for name in names}
    for condition in item.iter("respcondition"):
        for name in _chosen(condition) & conditions.keys():
            conditions[name].append(condition)
    credits = [max(_credits(conditions[name]), default=0) for name in names]
    shared = (*_GENERAL, *_IF_RIGHT, *_IF_WRONG)
    linked = {
        name: [link for link in dict.fromkeys((*_links(conditions[name]), name)) if link in texts]
        for name in names
    }
    feedback = _untied_feedback(texts, {link for links in linked.values() for link in links})
    draft.rationale = feedback.rationale
    reasons = [
        feedback.reason((texts[link] for link in linked[name] if link not in shared), credit > 0)
        for name, credit in zip(names, credits, strict=True)
    ]
    read_options(draft, [materials.html([label]) for label in labels], reasons)
    draft.mark_best(credits)


def _untied_feedback(texts: dict[str, list[Block]], tied: set[str]) -> UntiedFeedback:
    """Respondus ends the names of these in _ALL, _C and _IC."""
    feedback = UntiedFeedback()
    for name, text in texts.items():
        if name in _IF_RIGHT:
            feedback.if_right.append(text)
        elif name in _IF_WRONG or (name not in tied and name.endswith("_IC")):
            feedback.if_wrong.append(text)
        elif name in _GENERAL or name not in tied:
            feedback.general.append(text)
    return feedback


def _links(conditions: Sequence[Element]) -> Iterator[str]:
    for condition in conditions:
        yield from (shown.get("linkrefid", "") for shown in condition.iter("displayfeedback"))


def _chosen(condition: Element) -> set[str]:
    """The options whose choice meets it."""
    return {
        (test.text or "").strip()
        for test in condition.iter("varequal")
        if next(test.iterancestors("not"), None) is None
    }


def _credits(conditions: Sequence[Element]) -> Iterator[float]:
    return (_credit(setting) for condition in conditions for setting in condition.iter("setvar"))


def _credit(setting: Element) -> float:
    value = (setting.text or "").strip()
    # Desire2Learn counts wrong answers in a variable of their own.
    if "incorrect" in (setting.get("varname") or "").lower():
        return 0
    points = 100.0 if value.lower() == "score.max" else number_or_zero(value)
    return -points if (setting.get("action") or "").lower() == "subtract" else points
