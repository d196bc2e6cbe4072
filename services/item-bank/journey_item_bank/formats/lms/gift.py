"""Moodle's GIFT."""

import re
from collections.abc import Iterator

from journey_files.documents.model import Block
from journey_item_bank.formats.entries import EntryDraft, ItemFile
from journey_item_bank.formats.lms.item_html import Html, without_false_tags
from journey_item_bank.formats.lms.moodle import as_html, category_of

# An escaped character hides behind a private one until the question has been cut up.
_ESCAPED = "\\~=#{}:n"
_HIDDEN = {mark: chr(0xF0000 + place) for place, mark in enumerate(_ESCAPED)}
_SHOWN = {ord(hidden): "\n" if mark == "n" else mark for mark, hidden in _HIDDEN.items()}
_TITLE = re.compile(r"\s*::(.*?)::", re.DOTALL)
_FORMAT = re.compile(r"\s*\[(html|moodle|plain|markdown)\]")
_ANSWER = re.compile(r"([=~])\s*(?:%(-?\d+(?:\.\d+)?)%)?([^=~]*)")
_TRUTH = re.compile(r"(TRUE|FALSE|T|F)\s*(?:#([^#]*))?(?:#([^#]*))?", re.IGNORECASE)
_CHARACTER_CODE = re.compile(r"&#(?:\d+|[xX][0-9a-fA-F]+);")
_NOTED = re.compile(r"\[(id|tag):([^\]]+)\]")
_ANSWER_BLOCK = re.compile(r"(?<!\\)\{\s*(?:[=~#}]|(?:TRUE|FALSE|T|F)\s*[#}])", re.IGNORECASE)


def is_gift(text: str) -> bool:
    return bool(_ANSWER_BLOCK.search(text))


def read(text: str, file: ItemFile) -> None:
    category = ""
    for number, lines in _blocks(text):
        comments = " ".join(line for line in lines if line.startswith("//"))
        lines = [line for line in lines if not line.startswith("//")]
        if lines and lines[0].upper().startswith("$CATEGORY:"):
            category = category_of(lines.pop(0).partition(":")[2])
        if not lines:
            continue
        draft = EntryDraft(file, f"line {number}")
        draft.category = category
        source = re.sub(r"\\([\\~=#{}:n])", lambda found: _HIDDEN[found[1]], "\n".join(lines))
        if title := _TITLE.match(source):
            draft.entitle(title[1].translate(_SHOWN))
            source = source[title.end() :]
        for kind, value in _NOTED.findall(comments):
            if kind == "id":
                draft.id = value
            else:
                draft.tags.append(value)
        if kind := _read_question(source, draft):
            file.skip_type(draft.id, draft.place, kind)
        else:
            draft.finish()


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    """An empty line ends a question, unless its answers are still open."""
    lines: list[str] = []
    start = 1
    is_open = False
    for number, line in enumerate([*map(str.strip, text.split("\n")), ""], 1):
        if line:
            start = start if lines else number
            lines.append(line)
            braces = [] if line.startswith("//") else re.findall(r"(?<!\\)[{}]", line)
            is_open = braces[-1] == "{" if braces else is_open
        elif lines and not is_open:
            yield start, lines
            lines = []
    if lines:
        yield start, lines


def _read_question(source: str, draft: EntryDraft) -> str | None:
    """Returns its type, if that is not one that is read."""
    before, opened, rest = source.partition("{")
    answers, closed, after = rest.partition("}")
    if not opened:
        return "description"
    if not closed or "{" in rest:
        return "several or unclosed sets of answers"
    stated = _FORMAT.match(before)
    format = stated[1] if stated else "moodle"

    def prose(text: str) -> list[Block]:
        marker = _FORMAT.match(text)
        content = text[marker.end() if marker else 0 :].strip().translate(_SHOWN)
        markup = as_html(content, marker[1] if marker else format)
        return Html(without_false_tags(markup), lambda _: None).blocks()

    answers = _CHARACTER_CODE.sub(lambda code: code[0].replace("#", _HIDDEN["#"]), answers)
    answers, _, rationale = answers.strip().partition("####")
    is_blank = bool(re.search(r"\w", after))
    draft.stem = prose(f"{before}_____{after}" if is_blank else before)
    draft.rationale = prose(rationale)
    if truth := _TRUTH.fullmatch(answers.strip()):
        for text in ("True", "False"):
            is_right = text[0] == truth[1][0].upper()
            draft.add_option(text, is_right, prose(truth[3 if is_right else 2] or ""))
        return None
    if not answers.strip() or answers.startswith("#"):
        return "numerical" if answers.strip() else "essay"
    if "~" not in answers:
        return "matching" if "->" in answers else "short answer"
    credits = []
    for mark, weight, body in _ANSWER.findall(_with_signs_as_text(answers, draft)):
        text, _, reason = body.partition("#")
        draft.add_option(prose(text), reason=prose(reason))
        credits.append(float(weight) if weight else 100 * (mark == "="))
    if 0 < max(credits) < 100:
        return "multiple answers"
    draft.mark_best(credits)
    return None


def _with_signs_as_text(answers: str, draft: EntryDraft) -> str:
    """Where each option has a line, a ~ in its feedback or a second = was meant as text."""
    lines = answers.strip().split("\n")
    marks = [line[0] for line in lines if line.startswith(("=", "~"))]
    if len(marks) > 1:
        lines = [_one_option(line, has_key="=" in marks) for line in lines]
        is_doubtful = any(re.search("[=~]", line[1:]) for line in lines)
    else:
        is_doubtful = bool(re.search(r"#[^=~]*\w ~\d|[(<>]~|[<>]=", answers))
    if is_doubtful:
        draft.remarks.append(
            "A ~ or = inside its text began an option. If it is text, put \\ before it."
        )
    return "\n".join(lines)


def _one_option(line: str, has_key: bool) -> str:
    text, sign, feedback = line[1:].partition("#")
    if has_key:
        text = text.replace("=", _HIDDEN["="])
    if "#" not in feedback:
        feedback = feedback.replace("~", _HIDDEN["~"])
        feedback = feedback.replace("=", _HIDDEN["="]) if has_key else feedback
    return line[:1] + text + sign + feedback
