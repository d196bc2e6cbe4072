"""Indexes items, maps them to concepts and objectives, tags them, and finds their duplicates."""

import asyncio
from collections.abc import Sequence
from uuid import UUID

from journey_contracts.calls.embed import (
    FIND_DUPLICATES,
    DuplicatesRequest,
    IndexedQuestion,
    Repeat,
)
from journey_contracts.common_events import Subject
from journey_contracts.courses import MOST_ITEMS_ALIGNED, Alignment, ItemGist, ItemGists
from journey_contracts.items import Profile, Target
from journey_item_bank import bank, store
from journey_item_bank.bank import ExamineItems
from journey_item_bank.contents import UnkeyedContent, key_text
from journey_item_bank.duplicates import only_share_a_case
from journey_item_bank.placement import Placement
from journey_item_bank.versions import Version
from journey_items.tagging import profile_by_wording, tagging_request
from journey_llm.errors import BadReply
from journey_llm.metering import MeteredLlm
from journey_runtime import JobRun, Work

_TAGGED_AT_ONCE = 5
_DUE = f"""
    SELECT id, due FROM items
    WHERE due > 0 AND course = (SELECT course FROM items WHERE due > 0 ORDER BY created_at LIMIT 1)
    ORDER BY created_at, id LIMIT {MOST_ITEMS_ALIGNED}
"""


async def examine_items(job: ExamineItems, run: JobRun) -> None:
    async with run.work() as work:
        due = {row["id"]: row["due"] for row in await work.db.fetch(_DUE)}
        histories = await store.histories(work, due)
    if not histories:
        return
    course = histories[0][0].course
    live = [version for each in histories if (version := _newest_live(each))]
    gone = due.keys() - {version.item for version in live}
    repeats = await _repeats(run, course, live, tuple(gone))
    alignments = await _alignments(run, course, live)
    slots = asyncio.Semaphore(_TAGGED_AT_ONCE)
    profiles = await asyncio.gather(*(_profile(run, version, slots) for version in live))

    async with run.finish() as work:
        await store.lock_bank(work)
        for version, alignment, profile in zip(live, alignments, profiles, strict=True):
            await _record(work, version, alignment, profile, tuple(repeats.get(version.item, ())))
        await work.db.executemany(
            "UPDATE items SET due = 0 WHERE id = $1 AND due = $2", due.items()
        )
        changed = [*gone, *(version.item for version in live if not version.examined)]
        await bank.examine_again(work, *(await _repeating(work, course, changed) - due.keys()))
        await work.queue_unless_waiting(job)


def _newest_live(versions: Sequence[Version]) -> Version | None:
    return next((each for each in reversed(versions) if each.is_live), None)


async def _repeats(
    run: JobRun, course: UUID, live: Sequence[Version], gone: tuple[UUID, ...]
) -> dict[UUID, list[Repeat]]:
    questions = (
        IndexedQuestion(id=each.item, stem=each.content.stem, key=key_text(each.content))
        for each in live
    )
    asked = DuplicatesRequest(course=course, questions=tuple(questions), forget=gone)
    found = await run.call(FIND_DUPLICATES, asked)
    own = [version for version in live if version.is_own and version.content.vignette]
    named = {UUID(repeat.item) for version in own for repeat in found[version.item]}
    async with run.work() as work:
        histories = await store.histories(work, named)
    earlier = {str(other.item): other.content for other in map(_newest_live, histories) if other}
    for version in own:
        found[version.item] = [
            repeat
            for repeat in found[version.item]
            if repeat.item not in earlier
            or not only_share_a_case(version.content, earlier[repeat.item])
        ]
    return found


async def _alignments(run: JobRun, course: UUID, live: Sequence[Version]) -> list[Alignment]:
    if not live:
        return []
    gists = (
        ItemGist(
            stem=each.content.stem,
            key=key_text(each.content),
            concepts=None if _is_known_by_words(each) else tuple(it.concept for it in each.tested),
            objective=each.placement.written_for,
        )
        for each in live
    )
    path, asked = f"/internal/courses/{course}/alignments", ItemGists(items=tuple(gists))
    return await run.runtime.client.ask(
        run.institution, "curriculum", path, list[Alignment], body=asked
    )


def _is_known_by_words(version: Version) -> bool:
    return version.is_imported and version.placement.concepts_by is None


async def _profile(run: JobRun, version: Version, slots: asyncio.Semaphore) -> Profile | None:
    if version.profile is not None or isinstance(version.content, UnkeyedContent):
        return version.profile
    async with slots:
        if (claude := run.deps.llm) is None:
            return profile_by_wording(version.content, run.deps.vocabulary)
        model = run.deps.settings.tagging_model
        ask = MeteredLlm(claude, run, Subject(kind="item", id=version.item))
        try:
            return (await ask(tagging_request(version.content, model))).profile(model)
        except BadReply:
            return Profile(provider=model)


async def _record(
    work: Work,
    seen: Version,
    alignment: Alignment,
    profile: Profile | None,
    repeats: tuple[Repeat, ...],
) -> None:
    versions = await store.versions_of(work, seen.item)
    # An edit that names no concept keeps the earlier ones, and so what students' answers showed.
    is_rematched = seen.is_imported and bool(alignment.concepts or len(versions) == 1)
    placement = versions[-1].placement.aligned(alignment, by_words=is_rematched)
    if is_rematched and placement.concepts_by is None:
        kept = _concepts_kept(versions, seen, placement)
        placement = placement.model_copy(update={"version_concepts": kept})
    await bank.change(work, versions, placement=placement)
    version = (await store.versions_of(work, seen.item))[seen.version - 1]
    if (version.examined, version.profile, version.repeats) != (True, profile, repeats):
        await bank.restand(work, version, examined=True, profile=profile, repeats=repeats)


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


async def _repeating(work: Work, course: UUID, items: Sequence[UUID]) -> set[UUID]:
    """The items that were found to repeat one of these."""
    query = """
        SELECT item FROM versions JOIN items ON id = item, jsonb_array_elements(repeats) AS repeat
        WHERE course = $1 AND status IN ('draft', 'approved') AND repeat->>'item' = ANY($2)
    """
    return {row["item"] for row in await work.db.fetch(query, course, list(map(str, items)))}
