import asyncio
from collections.abc import Mapping, Sequence
from typing import NamedTuple
from uuid import UUID

from journey_contracts.calls.embed import (
    FIND_DUPLICATES,
    DuplicatesRequest,
    IndexedQuestion,
    Repeat,
)
from journey_contracts.common_events import Subject
from journey_contracts.courses import Alignment, ItemGist, SuggestedObjective
from journey_contracts.items import Profile, Target
from journey_contracts.usmle import Axis
from journey_item_bank.classification.concept_matching import (
    Matches,
    concepts_of,
    needs_matching,
    with_concepts,
)
from journey_item_bank.classification.duplicates import only_share_a_case
from journey_item_bank.classification.store import clear_due, due_items, duplicates_of
from journey_item_bank.classification.tag_jobs import tags_of_words
from journey_item_bank.deps import Deps
from journey_item_bank.items import lifecycle, store
from journey_item_bank.items.content import UnkeyedContent, key_text
from journey_item_bank.items.lifecycle import ExamineItems
from journey_item_bank.items.version import Version
from journey_items.alignment import align_items
from journey_items.subject import tested_terms
from journey_runtime import JobRun, Work
from journey_school.vectors import EmbedClient

_EXAMINED_AT_ONCE = 64
_TAGGED_AT_ONCE = 5


class _Findings(NamedTuple):
    suggestions: tuple[SuggestedObjective, ...]
    concepts: tuple[Target, ...] | None
    """None if it keeps those that it has."""
    usmle: dict[Axis, str] | None
    profile: Profile | None
    repeats: tuple[Repeat, ...]


async def examine_items(job: ExamineItems, run: JobRun[Deps]) -> None:
    async with run.work() as work:
        due = await due_items(work, _EXAMINED_AT_ONCE)
        histories = await store.histories(work, due)
        if not histories:
            return
        course = histories[0][0].course
    live = [version for versions in histories if (version := _newest_live(versions))]
    gone = due.keys() - {version.item for version in live}
    repeats = await _duplicates(run, course, live, tuple(gone))
    matched = {
        version.item
        for versions in histories
        if (version := _newest_live(versions)) and needs_matching(version, versions)
    }
    gists = [_gist(version, by_words=version.item in matched) for version in live]
    alignments = await align_items(run, course, gists) if live else []
    tags = await tags_of_words(run, [new for new in live if not new.examined or new.is_untagged])
    pairs = zip(live, alignments, strict=True)
    concepts = await _concepts(
        run, [(new, found) for new, found in pairs if new.item in matched], tags
    )
    slots = asyncio.Semaphore(_TAGGED_AT_ONCE)
    profiles = await asyncio.gather(*(_profile(run, version, slots) for version in live))

    async with run.finish() as work:
        await store.lock_bank(work)
        for version, alignment, profile in zip(live, alignments, profiles, strict=True):
            found = _Findings(
                suggestions=alignment.objectives,
                concepts=concepts.get(version.item),
                usmle=tags.get(version.item),
                profile=profile,
                repeats=tuple(repeats.get(version.item, ())),
            )
            await _record(work, version, found)
        await clear_due(work, due)
        changed = [*gone, *(version.item for version in live if not version.examined)]
        await lifecycle.reexamine(work, *(await duplicates_of(work, course, changed) - due.keys()))
        await work.queue_unless_waiting(job)


def _newest_live(versions: Sequence[Version]) -> Version | None:
    return next((version for version in reversed(versions) if version.is_live), None)


async def _duplicates(
    run: JobRun, course: UUID, live: Sequence[Version], gone: tuple[UUID, ...]
) -> dict[UUID, list[Repeat]]:
    questions = (
        IndexedQuestion(id=version.item, stem=version.content.stem, key=key_text(version.content))
        for version in live
    )
    request = DuplicatesRequest(course=course, questions=tuple(questions), forget=gone)
    found = await run.call(FIND_DUPLICATES, request)
    with_case = [version for version in live if version.is_own and version.content.vignette]
    named = {UUID(repeat.item) for version in with_case for repeat in found[version.item]}
    async with run.work() as work:
        histories = await store.histories(work, named)
    earlier = {str(other.item): other.content for other in map(_newest_live, histories) if other}
    for version in with_case:
        found[version.item] = [
            repeat
            for repeat in found[version.item]
            if repeat.item not in earlier
            or not only_share_a_case(version.content, earlier[repeat.item])
        ]
    return found


async def _concepts(
    run: JobRun[Deps],
    aligned: Sequence[tuple[Version, Alignment]],
    tags: Mapping[UUID, dict[Axis, str]],
) -> dict[UUID, tuple[Target, ...]]:
    """extract enters a concept that no lecture teaches when it hears of the item."""
    untaught = {version.item: version.content for version, found in aligned if not found.concepts}
    named = await tested_terms(list(untaught.values()), run.deps.vocabulary, EmbedClient(run))
    terms = dict(zip(untaught, named, strict=True))
    concepts = {}
    for version, alignment in aligned:
        usmle = tags.get(version.item, version.usmle) | version.stated_usmle
        found = Matches(alignment, terms.get(version.item), usmle)
        concepts[version.item] = concepts_of(version, found, run.institution)
    return concepts


def _gist(version: Version, *, by_words: bool) -> ItemGist:
    return ItemGist(
        stem=version.content.stem,
        key=key_text(version.content),
        concepts=None if by_words else tuple(target.concept for target in version.tested),
        objective=version.placement.written_for,
    )


async def _profile(run: JobRun[Deps], version: Version, slots: asyncio.Semaphore) -> Profile | None:
    if version.profile is not None or isinstance(version.content, UnkeyedContent):
        return version.profile
    async with slots:
        subject = Subject(kind="item", id=version.item)
        return await run.deps.tagger.tag(run, subject, version.content)


async def _record(work: Work, seen: Version, found: _Findings) -> None:
    versions = await store.versions_of(work, seen.item)
    placement = versions[-1].placement
    if found.concepts is not None:
        placement = with_concepts(versions, seen, found.concepts)
    latest = await lifecycle.update_item(
        work,
        versions,
        placement=placement.model_copy(update={"suggestions": found.suggestions}),
        own_usmle=found.usmle or versions[-1].own_usmle,
    )
    await lifecycle.tag_if_untagged(work, latest)
    version = (await store.versions_of(work, seen.item))[seen.version - 1]
    if (version.examined, version.profile, version.repeats) != (True, found.profile, found.repeats):
        await lifecycle.update_version(
            work, version, examined=True, profile=found.profile, repeats=found.repeats
        )
