"""Remarks on single options, such as "Incorrect. It spares potassium.", wherever they stand."""

import re

from journey_files.documents.model import Paragraph, Text
from journey_item_bank.formats.blocks import cut, typed
from journey_item_bank.formats.lines import wording
from journey_item_bank.formats.lines.line import PaperLine, trimmed
from journey_item_bank.formats.numbered.boundaries import FoundQuestion, OptionLines

_ABOUT_OPTION = re.compile(r"\s*(?:(?:option|choice)\s+)?\(?(\w)[.):]+\s*", re.IGNORECASE)
_REASONS_BELOW = re.compile(r"(?i)\s*(?:incorrect|wrong|other) (?:answers|options|choices):?\s*$")
_VERDICT_IN_LINE = re.compile(
    r"(?<=\S)\s++(?:[-–—]+\s*|(?P<bracket>[(\[]))(?=(?:in)?correct(?: answer)?\s*[.:,!–—-]\s*\w)",
    re.IGNORECASE,
)


def verdict_apart(option: PaperLine) -> list[Paragraph]:
    """As in "Mannitol – Incorrect. It is osmotic."."""
    text = typed(option.body).rstrip()
    found = None if option.role else _VERDICT_IN_LINE.search(text)
    if not found:
        return [option.body]
    closing = [(len(text) - 1, len(text))] if text.endswith((")", "]")) and found["bracket"] else []
    return cut(option.body, [found.span(), *closing])[:2]


def key_by_verdicts(question: FoundQuestion) -> None:
    """Under "Which is false?", the true options may each be called correct."""
    verdicts = [
        (choice, found[0].casefold())
        for choice in question.options
        for line in trimmed(choice.reason)[:1]
        if (found := line.opens_with(wording.VERDICT))
    ]
    right = [choice for choice, verdict in verdicts if not re.search("incorrect|wrong", verdict)]
    if len(right) == 1 and len(verdicts) > 2:
        question.answers.append(Paragraph([Text(f"Option {right[0].label.name}")]))


def share_out_reasons(question: FoundQuestion) -> None:
    """Lines such as "A. Incorrect. It spares potassium." explain one option each."""
    by_name = {choice.label.name.casefold(): choice for choice in question.options}
    about = {
        line: by_name[found[1].casefold()]
        for line in question.rationale
        if not line.role
        and isinstance(line.block, Paragraph)
        and (found := _ABOUT_OPTION.match(line.words))
        and found[1].casefold() in by_name
    }
    if 2 * sum(_speaks_of(line, choice) for line, choice in about.items()) < len(about):
        return
    for line, choice in about.items():
        is_drawn = isinstance(line.block, Paragraph) and line.block.label
        opening = None if is_drawn else _ABOUT_OPTION.match(line.text)
        choice.reason.append(line.after(opening) if opening else line.holding(line.body))
    question.rationale = [
        line
        for line in question.rationale
        if line not in about and not (about and line.opens_with(_REASONS_BELOW))
    ]


def _speaks_of(line: PaperLine, choice: OptionLines) -> bool:
    remark = _ABOUT_OPTION.sub("", line.words, count=1).casefold()
    option = choice.lines[0].body.text.strip().casefold()
    return bool(wording.VERDICT.match(remark) or (option and remark.startswith(option)))
