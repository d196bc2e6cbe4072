"""A case is the vignette that several questions share, so a change to it is made in them all."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple, Self
from uuid import UUID, uuid4

from pydantic import Field, model_validator

from journey_contracts.base import Model
from journey_contracts.items import ItemText, SharedCase, with_placed
from journey_item_bank.deps import Deps
from journey_item_bank.items import lifecycle, store
from journey_item_bank.items.content import Content
from journey_item_bank.items.version import Version
from journey_runtime import Problem, Work, not_found

MOST_JOINED_AT_ONCE = 50


class CaseChange(Model):
    join_case_of: UUID | None = None
    """It takes that question's vignette, and comes last in its case."""
    share_case_with: tuple[UUID, ...] = Field(default=(), max_length=MOST_JOINED_AT_ONCE)
    """Those questions take its vignette, and come after it in its case."""
    leave_case: bool = False
    """It keeps the vignette as its own."""

    @model_validator(mode="after")
    def _joins_or_leaves(self) -> Self:
        if self.join_case_of and self.leave_case:
            raise ValueError("a question either joins a case or leaves its own")
        return self


class _CaseMember(NamedTuple):
    latest: Version
    content: Content
    """Of its newest version that is in use or waits, so that no rejected edit comes back."""


class CaseEdit(NamedTuple):
    content: Content
    others: list[Version]
    """The new drafts of other questions."""


async def place_in_case(
    work: Work[Deps], version: Version, content: Content, change: CaseChange, editor: UUID
) -> CaseEdit:
    """Places the version's next content in its case, and edits the questions that this changes."""
    course = version.course
    item = version.item
    joining = await _named(work, course, item, change.share_case_with)
    if change.leave_case:
        content = content.model_copy(update={"case": None})
    hosts = await _named(work, course, item, [change.join_case_of] if change.join_case_of else [])
    host = next((host for host in hosts if not _in_one_case(host.content, content)), None)
    model = host.content if host else content
    if not (model.case or host or joining):
        return CaseEdit(content, [])
    if not (model.vignette or model.rich_vignette):
        detail = "A shared case is its questions' vignette, so that can't be empty."
        raise Problem(422, "empty-case", detail)
    is_reworded = _vignette(version.content) != _vignette(content)
    if not (is_reworded or host or joining):
        return CaseEdit(content, [])

    case = model.case.id if model.case else uuid4()
    members = [
        member for member in await _members(work, course, case) if member.latest.item != item
    ]
    texts = [model, *(member.content for member in members)]
    places = count(max((text.case.position for text in texts if text.case), default=0) + 1)

    def in_case(text: Content) -> Content:
        is_member = text.case is not None and text.case.id == case
        shared = text.case if is_member else SharedCase(id=case, position=next(places))
        images = with_placed(
            text.images, [model.rich_vignette, text.rich_lead_in], [text.rich_vignette]
        )
        return text.model_copy(update=_vignette(model) | {"case": shared, "images": images})

    edits = {host.latest.item: (host, in_case(host.content))} if host else {}
    content = in_case(content)
    for question in (*members, *joining):
        edits.setdefault(question.latest.item, (question, in_case(question.content)))
    others = [
        await lifecycle.save_edit(work, question.latest, wanted, editor)
        for question, wanted in edits.values()
        if wanted != question.content
    ]
    return CaseEdit(content, others)


async def differs_from_case(work: Work, version: Version) -> bool:
    """As a retired question does, once the case has been edited without it."""
    case = version.content.case
    members = await _members(work, version.course, case.id) if case else []
    return any(member.content.vignette != version.content.vignette for member in members)


def _vignette(text: ItemText) -> dict[str, object]:
    return {"vignette": text.vignette, "rich_vignette": text.rich_vignette}


def _in_one_case(text: ItemText, other: ItemText) -> bool:
    return text.case is not None and other.case is not None and text.case.id == other.case.id


def _member(versions: Sequence[Version]) -> _CaseMember | None:
    live = [version for version in versions if version.is_live]
    return _CaseMember(versions[-1], live[-1].current_content) if live else None


async def _members(work: Work, course: UUID, case: UUID) -> list[_CaseMember]:
    histories = await store.histories(work, await store.items_ever_in_case(work, course, case))
    questions = filter(None, map(_member, histories))
    return [
        question
        for question in questions
        if question.content.case and question.content.case.id == case
    ]


async def _named(work: Work, course: UUID, item: UUID, others: Sequence[UUID]) -> list[_CaseMember]:
    questions = []
    for other in dict.fromkeys(others):
        versions = await store.versions_of(work, other)
        if not versions or versions[0].course != course:
            raise not_found("question of this course")
        if other == item:
            raise Problem(422, "same-question", "Choose another question to share the case with.")
        if (question := _member(versions)) is None:
            detail = f'"{versions[-1].name}" is {versions[-1].status}, so it can\'t share a case.'
            raise Problem(409, "not-in-use", detail)
        questions.append(question)
    return questions
