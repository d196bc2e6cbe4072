"""A question's rich text, for pages and for the editor. `HtmlWriter` escapes all of its text."""

from collections.abc import Callable, Sequence
from itertools import groupby, zip_longest

from markupsafe import Markup
from pydantic import TypeAdapter

from journey_contracts.items import Image, only_attached
from journey_contracts.rich_text import Formula, Paragraph, PlacedImage, RichText, Table, from_plain
from journey_files.documents.html_writer import HtmlWriter, as_mathml
from journey_items.misconceptions import misconception_in_words
from journey_web.api import Json

_RICH_TEXT = TypeAdapter[RichText](RichText)
_LETTERS_ACROSS_PHONE = 33
_LETTERS_BETWEEN_COLUMNS = 2
# Such as "Chosen, wrong".
_LETTERS_OF_A_MARK = 12
_ACCESSIBLE_TAGS = {
    "<table ": '<div class="scrolls" role="group" aria-label="Table" tabindex="0"><table ',
    "</table>": "</table></div>",
    'alt=""/>': 'alt="An image for this question"/>',
}
# A longer one may be wider than a phone, so it scrolls, and a keyboard must reach it.
_SHORT_FORMULA = 16


def image_address(image: object, course: object, listed: Sequence[Json] = ()) -> str:
    """Staff fetch it from its course, and a student from where their sitting lists it."""
    if course:
        return f"/api/v1/courses/{course}/images/{image}"
    return next((f"/api{shown['url']}" for shown in listed if shown["id"] == str(image)), "")


def as_html(blocks: Sequence[Json], course: object, listed: Sequence[Json] = ()) -> Markup:
    def write_formula(formula: Formula) -> str:
        scrolls = ' tabindex="0"' if len(formula.text or formula.latex) > _SHORT_FORMULA else ""
        return f'<span class="formula"{scrolls}>{as_mathml(formula)}</span>'

    writer = HtmlWriter(lambda image: image_address(image.id, course, listed), write_formula)
    html = writer.blocks(_RICH_TEXT.validate_python(blocks))
    for tag, accessible in _ACCESSIBLE_TAGS.items():
        html = html.replace(tag, accessible)
    return Markup(html)


def editable(blocks: RichText, course: object = None) -> str:
    def write_formula(formula: Formula) -> str:
        return f'<span class="formula" contenteditable="false">{as_mathml(formula)}</span>'

    html = HtmlWriter(lambda image: image_address(image.id, course), write_formula).blocks(blocks)
    # The caret needs a line after a table, to get out of it.
    return html + ("<p><br></p>" if blocks and isinstance(blocks[-1], Table) else "")


def attached_images(images: Sequence[Json], *texts: Sequence[Json] | None) -> list[Json]:
    """Those with no place in these texts, as the API gave them."""
    parsed = (_RICH_TEXT.validate_python(text or ()) for text in texts)
    ids = {str(image.id) for image in only_attached(map(Image.model_validate, images), *parsed)}
    return [image for image in images if image["id"] in ids]


def case_names(questions: Sequence[Json]) -> dict[int, str]:
    """By number, for the questions that share their case with a neighbour."""

    def run_of(placed: tuple[int, Json]) -> object:
        place, question = placed
        case = question.get("case")
        return case and (case["id"], question.get("vignette"), question["number"] - place)

    names: dict[int, str] = {}
    for case, group in groupby(enumerate(questions), run_of):
        numbers = [question["number"] for _, question in group]
        if case and len(numbers) > 1:
            span = f"{numbers[0]} {'and' if len(numbers) == 2 else 'to'} {numbers[-1]}"
            names |= dict.fromkeys(numbers, f"Questions {span} share this case")
    return names


def editor_fields(question: Json, course: object) -> Json:
    """Each part as HTML, beside what the editor sends back while that part stays as it is."""

    def part(holder: Json, name: str, images: Sequence[Json] = ()) -> Json:
        plain = holder.get(name, "")
        rich = holder.get(f"rich_{name}")
        blocks = from_plain(plain) if rich is None else _RICH_TEXT.validate_python(rich)
        figures = _figures(attached_images(images, rich))
        html = editable(figures + blocks if name == "lead_in" else blocks + figures, course)
        return {"html": html, "text": plain, "rich_text": rich, "images": images}

    def option_fields(option: Json) -> Json:
        return {
            "text": part(option, "text", option["images"]),
            "reason": part(option, "reason"),
            "cells": option.get("cells", ()),
            **{name: option[name] for name in ("correct", "misconception", "evidence_rule")},
        }

    stem = question.get("rich_vignette"), question.get("rich_lead_in")
    return {
        "vignette": part(question, "vignette"),
        # These are shown between the two, and are the question's own even if its case is shared.
        "lead_in": part(question, "lead_in", attached_images(question.get("images", ()), *stem)),
        "rationale": part(question, "rationale"),
        "columns": question.get("option_columns", ()),
        "options": [option_fields(option) for option in question.get("options", ())],
    }


def _figures(images: Sequence[Json]) -> RichText:
    placed = (PlacedImage(id=image["id"], alt=image["alt"]) for image in images)
    return tuple(Paragraph(content=(image,)) for image in placed)


def is_wider_than_phone(question: Json, has_marks: bool) -> bool:
    """Whether its option columns need more room, with each as narrow as its longest word."""
    rows = [
        question["option_columns"],
        *(option.get("cells", ()) for option in question["options"]),
    ]
    longest = (
        max(map(len, " ".join(column).split()), default=0)
        for column in zip_longest(*rows, fillvalue="")
    )
    needed = sum(letters + _LETTERS_BETWEEN_COLUMNS for letters in longest)
    return needed + _LETTERS_OF_A_MARK * has_marks > _LETTERS_ACROSS_PHONE


FILTERS: dict[str, Callable[..., object]] = {
    "rich_text": as_html,
    "attached_images": attached_images,
    "case_names": case_names,
    "is_wider_than_phone": is_wider_than_phone,
    "editor_fields": editor_fields,
    "misconception_in_words": misconception_in_words,
}
