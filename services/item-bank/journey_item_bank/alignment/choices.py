"""A person's choice of an item's objectives and concepts."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple
from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model
from journey_contracts.courses import CourseOutline
from journey_contracts.formatting import same_words
from journey_contracts.items import Assessed, ItemStatus, Target
from journey_item_bank.alignment.store import tested_in_course
from journey_item_bank.items import lifecycle, store
from journey_item_bank.items.version import Version
from journey_runtime import Problem, Work, found
from journey_runtime.http import RequestContext
from journey_school.outlines import outline_of


class NewAlignment(Model):
    """What is left out stays as it is."""

    objectives: tuple[UUID, ...] | None = Field(default=None, max_length=20)
    concepts: tuple[UUID, ...] | None = Field(default=None, min_length=1, max_length=20)
    latest_only: bool = False
    """The concepts hold from the latest version on, and answers to earlier ones keep theirs."""
    wordings: dict[UUID, str] = Field(default_factory=dict)
    """The objectives as you read them. If one that you name has other words, nothing changes."""


class AlignmentChoice(NamedTuple):
    objectives: dict[UUID, str] | None = None
    concepts: tuple[UUID, ...] | None = None
    latest_only: bool = False
    of_this_term: frozenset[UUID] = frozenset()
    """All the objectives that could have been chosen."""
    offered: Mapping[UUID, Target] = {}
    """All the concepts that could have been chosen."""

    def targets(self, version: Version) -> tuple[Target, ...]:
        """A concept that it has already may stay, whether or not it is offered."""
        offered = {target.concept: target for target in version.tested} | dict(self.offered)
        return tuple(
            found(offered.get(key), "confirmed or tested concept").model_copy(
                update={"confidence": None}
            )
            for key in self.concepts or ()
        )

    def differs_from(self, version: Version) -> bool:
        has_objectives = self.objectives is None or set(self.objectives) == (
            self.of_this_term & set(version.objectives)
        )
        has_concepts = self.concepts is None or set(self.concepts) == {
            target.concept for target in version.tested
        }
        return not (has_objectives and has_concepts)


async def read_choice(ctx: RequestContext, course: UUID, body: NewAlignment) -> AlignmentChoice:
    """It may wait for the course's latest outline, so hold no work."""
    if body.objectives is None and body.concepts is None:
        return AlignmentChoice()
    outline = await outline_of(ctx, course, expecting=body.objectives or ())
    texts = {objective.id: objective.text for objective in outline.objectives}
    objectives = {key: found(texts.get(key), "approved objective") for key in body.objectives or ()}
    if not all(same_words(text, body.wordings.get(key, text)) for key, text in objectives.items()):
        detail = "Nothing was saved, because an objective has been reworded since you opened it."
        raise Problem(412, "changed-since", detail)
    return AlignmentChoice(
        objectives=None if body.objectives is None else objectives,
        concepts=tuple(dict.fromkeys(body.concepts or ())) or None,
        latest_only=body.latest_only,
        of_this_term=frozenset(texts),
        offered=await offered_concepts(ctx, outline) if body.concepts else {},
    )


async def offered_concepts(ctx: RequestContext, outline: CourseOutline) -> dict[UUID, Target]:
    """Those that the course's questions test, and those whose teaching is confirmed."""
    async with ctx.work() as work:
        tested = await tested_in_course(work, outline.course.id)
    confirmed = [Target(concept=concept.id, name=concept.name) for concept in outline.concepts]
    return {target.concept: target for target in (*tested, *confirmed)}


async def align(work: Work, item: UUID, chosen: AlignmentChoice) -> Version:
    """Returns the latest version. If that is approved, its new objectives count at once."""
    versions = await store.versions_of(work, item)
    targets = chosen.targets(versions[-1])
    changes: dict[str, object] = {}
    if chosen.objectives is not None:
        changes["stated"] = chosen.objectives
        versions = [
            await _relink(work, version, chosen, is_shown=version is versions[-1])
            for version in versions
        ]
    if chosen.concepts is not None:
        earlier = versions[:-1] if chosen.latest_only else []
        changes["concepts"] = targets
        changes["concepts_by"] = UUID(work.actor)
        changes["version_concepts"] = {version.version: version.tested for version in earlier}
    latest = versions[-1]
    names = list((chosen.objectives or {}).values())
    names += (target.name for target in targets)
    lifecycle.audit(work, "aligned", latest, "; ".join(names) or "No objective")
    await work.queue_unless_waiting(lifecycle.CheckLinks(course=latest.course))
    await lifecycle.reexamine(work, item)
    placement = latest.placement.model_copy(update=changes)
    return await lifecycle.update_item(work, versions, placement=placement)


async def ask_for_concepts(work: Work, versions: Sequence[Version]) -> None:
    """They are found in the background. Its past answers then count for them."""
    latest = versions[-1]
    lifecycle.audit(work, "aligned", latest, "Concepts found from its words")
    placement = latest.placement.model_copy(update={"concepts_wanted": True})
    await store.save_item_state(work, latest.model_copy(update={"placement": placement}))
    await lifecycle.reexamine(work, latest.item)


async def _relink(
    work: Work, version: Version, chosen: AlignmentChoice, *, is_shown: bool
) -> Version:
    if version.standing is not ItemStatus.APPROVED:
        return version
    objectives = chosen.objectives or {}
    # Earlier terms' objectives keep their record, and a link that stays keeps its signer.
    links = {
        link.objective: link
        for link in version.assesses
        if link.objective not in chosen.of_this_term or link.objective in objectives
    }
    # The person has read the latest version, so an earlier one can only lose links.
    for objective, text in objectives.items() if is_shown else ():
        link = Assessed(
            objective=objective,
            verified_by=UUID(work.actor),
            verified_at=datetime.now(UTC),
            wording=text,
        )
        links.setdefault(objective, link)
    lapsed = version.lapses_settled if is_shown else version.lapsed
    return await lifecycle.update_version(
        work, version, assesses=tuple(links.values()), lapsed=lapsed
    )
