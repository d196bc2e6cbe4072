import asyncio
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from journey_contracts.calls.embed import (
    FIND_DUPLICATES,
    DuplicatesRequest,
    IndexedQuestion,
    Repeat,
)
from journey_contracts.common_events import Subject
from journey_contracts.courses import Alignment, ItemGist
from journey_contracts.items import Profile, Target
from journey_contracts.outlines import CourseConceptChanged
from journey_contracts.usmle import Axis
from journey_item_bank.alignment.placement import Placement
from journey_item_bank.classification.duplicates import only_share_a_case
from journey_item_bank.classification.store import clear_due, due_items, duplicates_of
from journey_item_bank.classification.subjects import own_tags, vocabulary_targets
from journey_item_bank.deps import Deps
from journey_item_bank.items import lifecycle, store
from journey_item_bank.items.content import UnkeyedContent, key_text
from journey_item_bank.items.lifecycle import ExamineItems
from journey_item_bank.items.version import Version
from journey_items.alignment import align_items
from journey_runtime import JobRun, Work
from journey_runtime.read_models import latest_of_all

_EXAMINED_AT_ONCE = 64
_TAGGED_AT_ONCE = 5


class _Findings(NamedTuple):
    alignment: Alignment
    term: Target | None
    """Its concept, if the course teaches none that it names."""
    usmle: dict[Axis, str]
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
    matchable = await _matchable(run, course, live)
    alignments = await align_items(run, course, list(map(_gist, live))) if live else []
    unmatched = [
        version for version, found in zip(live, alignments, strict=True) if not found.concepts
    ]
    tags = await own_tags(run, course, live)
    terms = await vocabulary_targets(run, unmatched, tags)
    slots = asyncio.Semaphore(_TAGGED_AT_ONCE)
    profiles = await asyncio.gather(*(_profile(run, version, slots) for version in live))

    async with run.finish() as work:
        await store.lock_bank(work)
        for version, alignment, profile in zip(live, alignments, profiles, strict=True):
            found = _Findings(
                alignment=alignment,
                term=terms.get(version.item),
                usmle=tags[version.item],
                profile=profile,
                repeats=tuple(repeats.get(version.item, ())),
            )
            await _record(work, version, found, version.item in matchable)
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


async def _matchable(run: JobRun, course: UUID, live: Sequence[Version]) -> set[UUID]:
    """The imported items, less those that would lose a concept that an upgrade has yet to send."""
    earlier = {
        version.item: {
            f"{course}/{target.concept}" for target in version.placement.concepts if not target.term
        }
        for version in live
        if version.examined and version.placement.concepts_by is None
    }
    async with run.work() as work:
        states = await latest_of_all(work, CourseConceptChanged, set().union(*earlier.values()))
    arrived = {state.key for state in states}
    imported = (version.item for version in live if version.is_imported)
    return {item for item in imported if arrived.issuperset(earlier.get(item, ()))}


def _gist(version: Version) -> ItemGist:
    """An imported item's concepts are looked for in its words, unless a person has chosen them."""
    by_words = version.is_imported and version.placement.concepts_by is None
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


async def _record(work: Work, seen: Version, found: _Findings, may_rematch: bool) -> None:
    versions = await store.versions_of(work, seen.item)
    # An edit that names no concept keeps the earlier ones, and so what students' answers showed.
    is_rematched = may_rematch and bool(
        found.alignment.concepts or found.term or len(versions) == 1
    )
    placement = versions[-1].placement.aligned(found.alignment, found.term, by_words=is_rematched)
    if is_rematched and placement.concepts_by is None:
        unmoved = _concepts_kept(versions, seen, placement)
        placement = placement.model_copy(update={"version_concepts": unmoved})
    await lifecycle.update_item(work, versions, placement=placement, own_usmle=found.usmle)
    version = (await store.versions_of(work, seen.item))[seen.version - 1]
    if (version.examined, version.profile, version.repeats) != (True, found.profile, found.repeats):
        await lifecycle.update_version(
            work, version, examined=True, profile=found.profile, repeats=found.repeats
        )


def _concepts_kept(
    versions: Sequence[Version], matched: Version, placement: Placement
) -> dict[int, tuple[Target, ...]]:
    """A match of one version's words says nothing of the versions that have other words."""
    before = versions[-1].placement
    has_moved = _ids(before.concepts) != _ids(placement.concepts)
    return {
        version.version: before.version_concepts.get(version.version, before.concepts)
        for version in versions
        if _matched_words(version) != _matched_words(matched)
        and (version.version in before.version_concepts or (has_moved and version.examined))
    }


def _ids(targets: Sequence[Target]) -> set[UUID]:
    return {target.concept for target in targets}


def _matched_words(version: Version) -> tuple[str, str]:
    return version.content.lead_in, key_text(version.content)
