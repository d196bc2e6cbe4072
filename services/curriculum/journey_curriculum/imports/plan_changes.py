"""What an import has done to a plan's ILOs, sessions, objectives and mappings, row by row."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from journey_contracts.base import Model
from journey_contracts.formatting import natural_order, shortened
from journey_curriculum.imports.session_details import EXPORTED, detail_cells
from journey_curriculum.plans.plan import Plan
from journey_curriculum.plans.records import (
    ClassSession,
    Fulfilment,
    IloRecord,
    LinkState,
    Slo,
    text_key,
)
from journey_files.imports.changes import Cells, Changes, People
from journey_school.editions import MAPPED
from journey_terminology.objectives import topic_of
from journey_terminology.prose.stems import stems

ILOS = "ILOs"
SESSIONS = "sessions"
OBJECTIVES = "objectives"
MAPPINGS = "mappings"

_STATES = {
    LinkState.MAPPED: "waiting to be verified",
    LinkState.VERIFIED: "verified",
    LinkState.REJECTED: "rejected",
}


class WordedLink(Model):
    """A mapping, with the words that it was given to."""

    offering: UUID
    objective: UUID
    objective_text: str
    ilo_text: str
    link: Fulfilment


def is_other_topic(old: str, new: str) -> bool:
    """New words that keep no more than half of the topic are not a rewording."""
    if text_key(old) == text_key(new):
        return False
    before = set(stems(topic_of(old)))
    after = set(stems(topic_of(new)))
    if not (before and after):
        return True
    return 2 * len(before & after) <= min(len(before), len(after))


def accepted_codes(ilo: IloRecord) -> dict[str, list[str]]:
    """By the heading of each framework's column."""
    accepted = sorted(ilo.accepted, key=lambda mapping: natural_order(mapping.code))
    return {
        kind.heading: [mapping.code for mapping in accepted if mapping.framework == framework]
        for framework, kind in MAPPED.items()
    }


def _ilo_cells(ilo: IloRecord) -> Cells:
    return {"Text": ilo.text, **accepted_codes(ilo)}


@dataclass
class PlanChanges:
    changes: Changes
    before: Plan
    plan: Plan

    def ilo(self, key: UUID, row: int) -> None:
        old = self.before.ilos.get(key)
        new = self.plan.ilos[key]
        doubt = None
        if old and is_other_topic(old.text, new.text):
            doubt = f"{new.code} gets wholly other words, so it becomes another ILO."
        self.changes.record(
            *(ILOS, old, new, _ilo_cells),
            key=key,
            label=f"{self.plan.course.code} {new.code}",
            row=row,
            course=self.plan.course.id,
            to_confirm=doubt,
        )

    def session(self, key: UUID, row: int) -> None:
        old = self.before.sessions.get(key)
        new = self.plan.sessions[key]
        self.changes.record(
            *(SESSIONS, old, new, self._session_cells),
            key=key,
            label=f"{self.plan.course.code}: {new.title}",
            row=row,
            course=self.plan.course.id,
        )

    def objective(self, key: UUID, row: int) -> None:
        """One that has made way for another is gone from the plan, or kept as rejected."""
        old = self.before.slos.get(key)
        new = self.plan.slos.get(key)
        was = old and _wording(old)
        becomes = new and _wording(new)
        is_replaced = new is None or not new.is_approved
        if not is_replaced:
            self.changes.count(OBJECTIVES, was, becomes)
        named = new or self.before.slos[key]
        doubt = (
            f"Its code {named.code} goes to wholly other words, so another objective takes its "
            "place. Its mappings go with it, and its questions will not count for the new one."
        )
        if was != becomes:
            self.changes.record(
                *(OBJECTIVES, old, new, partial(self._objective_cells, old)),
                key=key,
                label=f"{self.plan.course.code}: {shortened(named.text, 80)}",
                row=row,
                course=self.plan.course.id,
                to_confirm=doubt if is_replaced else None,
                counted=False,
            )

    def mappings(self, rows: Mapping[UUID, int]) -> None:
        """All that differ, also those that new words have sent back. `rows` are by record."""
        old = _links(self.before)
        new = _links(self.plan)
        for objective, ilo in dict.fromkeys([*old, *new]):
            was = old.get((objective, ilo))
            becomes = new.get((objective, ilo))
            if objective in rows and becomes and becomes.link.state is not LinkState.REJECTED:
                self.changes.count(MAPPINGS, was and was.link, becomes.link)
            if (was and standing_of(was.link)) == (becomes and standing_of(becomes.link)):
                continue
            text = (becomes or old[objective, ilo]).objective_text
            is_renewed = was and becomes and was.link.state is becomes.link.state
            self.changes.record(
                *(MAPPINGS, was, becomes, _link_cells),
                key=f"{objective}/{ilo}",
                label=f"{self.plan.course.code} {self.plan.ilos[ilo].code}: {shortened(text, 80)}",
                row=rows.get(objective) or rows.get(ilo, 0),
                course=self.plan.course.id,
                remark="It is verified again, for the new words." if is_renewed else None,
                counted=False,
            )

    def _session_cells(self, session: ClassSession) -> Cells:
        details = detail_cells(session, People(session.instructors))
        return {
            "Session": session.title,
            "Section": self.plan.sections[session.section].name,
            "Week": session.week,
            "Date": session.date,
            **{column.heading: cell for column, cell in zip(EXPORTED, details, strict=True)},
            "Status": session.status,
        }

    def _objective_cells(self, old: Slo | None, slo: Slo) -> Cells:
        session = (self.before if slo is old else self.plan).session_of(slo)
        return {
            "Objective": slo.text,
            "Objective code": slo.code,
            "Session": session and session.title,
            "Bloom": self.plan.bloom_title(slo),
            "Status": slo.status,
        }


def standing_of(link: Fulfilment) -> object:
    """What people have said of it."""
    return link.state, link.mapped, link.decided


def _wording(slo: Slo) -> object:
    return slo.text, slo.code, slo.session, slo.status, slo.bloom


def _link_cells(worded: WordedLink) -> Cells:
    return {"Mapping": _STATES[worded.link.state]}


def _links(plan: Plan) -> dict[tuple[UUID, UUID], WordedLink]:
    return {
        (slo.id, link.ilo): WordedLink(
            offering=plan.offering.id,
            objective=slo.id,
            objective_text=slo.text,
            ilo_text=plan.ilos[link.ilo].text,
            link=link,
        )
        for slo in plan.slos.values()
        for link in slo.fulfills
    }
