"""/editor: what the question editor has rendered while a teacher types. Nothing here is stored."""

from uuid import UUID

from fastapi import Response
from fastapi.responses import JSONResponse
from pydantic import Field

from journey_contracts.base import Model
from journey_contracts.items import LETTERS, ItemText, Option
from journey_contracts.rich_text import Paragraph
from journey_files.formulas import UnreadableFormula, formula
from journey_items.explanations import without_outdated
from journey_runtime import Problem
from journey_runtime.http import ANYONE, Routes
from journey_web.api import Json
from journey_web.page_request import PageContext
from journey_web.rendering.environment import render
from journey_web.rendering.rich_text import editable, editor_fields
from journey_web.routes.api_proxy import admit_script

routes = Routes("editor")


class DraftQuestion(ItemText):
    lead_in: str = ""
    options: tuple[Option, ...] = Field(default=(), max_length=len(LETTERS))


class EditorContent(Model):
    course: UUID
    question: DraftQuestion


class KeptExplanations(Model):
    reasons: tuple[int, ...]
    rationale: bool


class PreviewRequest(EditorContent):
    before: DraftQuestion
    kept: KeptExplanations
    is_shared: bool
    remarks: tuple[str, ...]


class FormulaRequest(Model):
    latex: str


@routes.post("/editor/fields", ANYONE, public=False, json=False)
async def render_fields(body: EditorContent, ctx: PageContext) -> Response:
    await admit_script(ctx)
    return _reply(ctx, editor_fields(body.question.model_dump(mode="json"), body.course))


@routes.post("/editor/keyed", ANYONE, public=False, json=False)
async def render_keyed(body: EditorContent, ctx: PageContext) -> Response:
    await admit_script(ctx)
    return _reply(ctx, {"html": render("items/keyed.html", body.model_dump(mode="json"))})


@routes.post("/editor/preview", ANYONE, public=False, json=False)
async def render_preview(body: PreviewRequest, ctx: PageContext) -> Response:
    """Also says which explanations saving would clear. The preview goes without them."""
    await admit_script(ctx)
    written = body.question
    cleared = without_outdated(body.before, written).content
    options = [
        written.options[place] if place in body.kept.reasons else option
        for place, option in enumerate(cleared.options)
    ]
    saved = (written if body.kept.rationale else cleared).model_copy(
        update={"options": tuple(options)}
    )
    reasons = [
        place
        for place, option in enumerate(written.options)
        if option.reason != options[place].reason
    ]
    parts = body.model_dump(mode="json") | {"question": saved.model_dump(mode="json")}
    reply = {
        "html": render("items/preview.html", parts),
        "outdated_reasons": reasons,
        "has_outdated_rationale": saved.rationale != written.rationale,
    }
    return _reply(ctx, reply)


@routes.post("/editor/formula", ANYONE, public=False, json=False)
async def render_formula(body: FormulaRequest, ctx: PageContext) -> Response:
    await admit_script(ctx)
    try:
        line = Paragraph(content=(formula(body.latex),))
    except UnreadableFormula as fault:
        raise Problem(422, "unreadable-formula", str(fault)) from None
    return _reply(ctx, {"html": editable((line,))})


def _reply(ctx: PageContext, reply: Json) -> Response:
    return ctx.session.write_to(JSONResponse(reply))
