"""Takes back an import of ILOs, of a schedule or of an objective map."""

import datetime
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from uuid import UUID

from more_itertools import map_reduce

from journey_contracts.assessments import AssessmentsChanged
from journey_curriculum.ilos.rules import put_ilo, remove_ilo, under_edition
from journey_curriculum.imports.ended_terms import ended_since
from journey_curriculum.imports.plan_changes import (
    ILOS,
    MAPPINGS,
    OBJECTIVES,
    SESSIONS,
    WordedLink,
    standing_of,
)
from journey_curriculum.imports.undo import store
from journey_curriculum.objectives import ilo_mapping, rules
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import (
    ClassSession,
    EntryMapping,
    Fulfilment,
    IloRecord,
    LinkState,
    M,
    Signature,
    Slo,
    changed,
    text_key,
)
from journey_curriculum.plans.store import OFFERINGS, load_plan, save_plan
from journey_curriculum.teaching.document_sessions import sessions_titled
from journey_curriculum.teaching.placement_store import PLACEMENTS
from journey_curriculum.terms.store import TERMS
from journey_files.imports.schemas import ImportRecord
from journey_files.imports.store import StoredChange
from journey_files.imports.undo import CHANGED_SINCE, REMOVED_SINCE, Undo
from journey_runtime import Work
from journey_runtime.http import RequestContext
from journey_runtime.read_models import latest_of_all

ROLLED_OVER = "The course has been rolled over since, and an earlier term stays as it was."
_MAPPED_SINCE = "It has been mapped or verified since, in these words. Take that back first."
_ADDED_AGAIN = "It has been removed since. The session that has its title now stays."
# Takes a record before and after the import, and gives what stands in the way of undoing that.
_UndoStep = Callable[[M | None, M | None], str | None]


async def objectives_with_assessments(ctx: RequestContext, record: ImportRecord) -> set[str]:
    """The objectives that have an assessment such as an OSCE."""
    await ctx.catch_up(AssessmentsChanged)
    async with ctx.work() as work:
        courses = await latest_of_all(work, AssessmentsChanged, record.courses)
    return {str(objective) for course in courses for objective in course.objectives}


async def undo_plans(work: Work, undo: Undo) -> None:
    by_offering = map_reduce(undo.changes, lambda row: UUID((row.after or row.before)["offering"]))
    offerings = await OFFERINGS.load(work)
    for key, changes in by_offering.items():
        if key not in offerings:
            continue
        before = await load_plan(work, offerings[key].course, key)
        term = await TERMS.get(work, before.offering.term) if before.offering.term else None
        if not before.is_current:
            undo.keep_all(changes, ROLLED_OVER)
        elif ended := ended_since(undo, term):
            undo.keep_all(changes, ended)
        else:
            placements = (await PLACEMENTS.load(work, offering=key)).values()
            undoing = PlanUndo(
                undo,
                before,
                before.copy(),
                Signature.now(work.actor),
                await store.last_assessed(work, before.course.id),
                {placement.session for placement in placements if placement.stated},
            )
            undoing.take_back(changes)
            await save_plan(work, before, undoing.plan)


@dataclass
class PlanUndo:
    """Only what people have said counts as a change. Suggestions are made again."""

    undo: Undo
    now: Plan
    """As it is before the undo."""
    plan: Plan
    signature: Signature
    assessed: Mapping[UUID, datetime.datetime]
    placed_by_hand: Collection[UUID | None]

    def take_back(self, changes: Sequence[StoredChange]) -> None:
        def undo_all(what: str, model: type[M], step: _UndoStep[M]) -> None:
            for change in changes:
                if change.what == what and (obstacle := step(*change.states(model))):
                    self.undo.keep(change, obstacle)

        # Mappings follow the words that they were given to, and a session goes once it is empty.
        undo_all(ILOS, IloRecord, self._ilo)
        undo_all(OBJECTIVES, Slo, self._objective)
        undo_all(MAPPINGS, WordedLink, self._mapping)
        undo_all(SESSIONS, ClassSession, self._session)

    def _ilo(self, before: IloRecord | None, after: IloRecord | None) -> str | None:
        if after is None or (existing := self.now.ilos.get(after.id)) is None:
            return REMOVED_SINCE if before else None
        key = existing.id
        if _ilo_fields(existing) != _ilo_fields(after):
            return CHANGED_SINCE
        links = [link for slo in self.now.slos.values() if (link := slo.link_to(key))]
        if _is_reworded(before, after) and _any_since(links, after.stated):
            return _MAPPED_SINCE
        if before is None:
            remove_ilo(self.plan, key, self.signature.at)
            return None
        put_ilo(self.plan, key, before.code, before.text, self.signature)
        mappings = tuple(restored(mapping, self.signature) for mapping in before.mappings)
        ilo = changed(before, mappings=mappings, suggestions={}, ranked_for=None)
        for mapping in before.accepted:
            edition = self.plan.frameworks[mapping.framework]
            if mapping.node != edition.node(mapping.code) or mapping.code not in edition.targets:
                ilo = under_edition(ilo, edition, self.signature.at)
        self.plan.put(ilo)
        return None

    def _objective(self, before: Slo | None, after: Slo | None) -> str | None:
        if before and before.session and before.session not in self.plan.sessions:
            return "The session that it was in has been removed since."
        if after is None and before:
            self.plan.put(changed(before, fulfills=(), suggestions=(), ranked_for=None))
            return None
        if after is None or (existing := self.now.slos.get(after.id)) is None:
            return REMOVED_SINCE if before else None
        key = existing.id
        tags = (*existing.ume, *existing.concepts) if before is None else ()
        if _slo_fields(existing) != _slo_fields(after) or any(tag.stated for tag in tags):
            return CHANGED_SINCE
        if _is_reworded(before, after) or (before and not before.is_approved):
            if _any_since(existing.fulfills, after.decided):
                return _MAPPED_SINCE
            if key in self.assessed and after.decided and self.assessed[key] > after.decided.at:
                return "A question has been approved as assessing it since."
        if before is None:
            if str(key) in self.undo.in_use:
                return "An assessment has been recorded for it since."
            del self.plan.slos[key]
            return None
        slo = rules.reworded(self.plan.slos[key], before.text, self.signature.at)
        stated = ("code", "session", "status", "decided", "queued", "bloom")
        self.plan.put(changed(slo, **{name: getattr(before, name) for name in stated}))
        return None

    def _mapping(self, before: WordedLink | None, after: WordedLink | None) -> str | None:
        worded = before or after
        assert worded is not None
        slo = self.plan.slos.get(worded.objective)
        ilo = self.plan.ilos.get(worded.link.ilo)
        if slo is None or ilo is None:
            return "Its objective or its ILO has been removed since." if before else None
        existing = self.now.slos[slo.id].link_to(ilo.id) if slo.id in self.now.slos else None
        if existing is None and before is None:
            return None
        if (existing and standing_of(existing)) != (after and standing_of(after.link)):
            return CHANGED_SINCE if existing else REMOVED_SINCE
        others = ilo_mapping.unmap(slo, ilo.id)
        if before is None:
            self.plan.put(changed(others, asking=slo.asking.again(self.signature.at)))
            return None
        words = text_key(slo.text), text_key(ilo.text)
        if words != (text_key(before.objective_text), text_key(before.ilo_text)):
            return "It was given to other words than its objective and its ILO have now."
        # A verdict comes back without its task, which the import has closed or put again.
        link = changed(before.link, queued=before.link.decided is None, since=self.signature.at)
        self.plan.put(changed(others, fulfills=(*others.fulfills, link)))
        return None

    def _session(self, before: ClassSession | None, after: ClassSession | None) -> str | None:
        if after is None or (existing := self.now.sessions.get(after.id)) is None:
            is_added_again = after and sessions_titled(self.now, after.title)
            return REMOVED_SINCE if before else _ADDED_AGAIN if is_added_again else None
        key = existing.id
        if existing.stated != after.stated:
            return CHANGED_SINCE
        if before is None or not before.is_approved:
            objectives = (slo for slo in self.plan.slos.values() if slo.session == key)
            if before is None and any(slo.is_approved for slo in objectives):
                return "It has objectives that stay."
            if key in self.placed_by_hand:
                return "A teacher has put passages in it since."
        if before is None:
            rules.remove_session(self.plan, key)
        else:
            self.plan.put(changed(before, origin=existing.origin))
        return None


def restored(mapping: EntryMapping, signature: Signature) -> EntryMapping:
    """A verdict comes back without its task, and an open question is put again."""
    return changed(mapping, doubt=None) if mapping.decided else changed(mapping, since=signature.at)


def _is_reworded(before: IloRecord | Slo | None, after: IloRecord | Slo) -> bool:
    return before is None or text_key(before.text) != text_key(after.text)


def _any_since(links: Collection[Fulfilment], imported: Signature | None) -> bool:
    return imported is not None and any(
        signature and signature.at > imported.at
        for link in links
        if link.state is not LinkState.REJECTED
        for signature in (link.mapped, link.decided)
    )


def _ilo_fields(ilo: IloRecord) -> object:
    decided = {(mapping.key, mapping.state) for mapping in ilo.mappings if mapping.decided}
    return ilo.code, ilo.text, decided


def _slo_fields(slo: Slo) -> object:
    level = slo.bloom.target if slo.bloom and slo.bloom.stated else None
    return slo.text, slo.code, slo.session, slo.status, level
