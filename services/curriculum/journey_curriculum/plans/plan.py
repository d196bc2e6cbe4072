from dataclasses import dataclass, field, replace
from typing import Self
from uuid import UUID

from journey_contracts.formatting import natural_order, shortened
from journey_curriculum.frameworks.editions import Frameworks
from journey_curriculum.plans.records import (
    ClassSession,
    CourseRecord,
    CourseSection,
    IloRecord,
    Offering,
    Slo,
)
from journey_school.courses import ordered_sections

MOST_SECTIONS = 100
MOST_ILOS = 500
MOST_SESSIONS = 2_000
MOST_SLOS = 5_000


@dataclass
class Plan:
    course: CourseRecord
    offering: Offering
    frameworks: Frameworks
    second_person: bool = True
    """Whether a mapping must be verified by someone other than the one who mapped it."""
    sections: dict[UUID, CourseSection] = field(default_factory=dict)
    ilos: dict[UUID, IloRecord] = field(default_factory=dict)
    sessions: dict[UUID, ClassSession] = field(default_factory=dict)
    slos: dict[UUID, Slo] = field(default_factory=dict)

    def copy(self) -> Self:
        return replace(
            self,
            sections=dict(self.sections),
            ilos=dict(self.ilos),
            sessions=dict(self.sessions),
            slos=dict(self.slos),
        )

    def put(self, record: CourseSection | IloRecord | ClassSession | Slo) -> None:
        match record:
            case CourseSection():
                self.sections[record.id] = record
            case IloRecord():
                self.ilos[record.id] = record
            case ClassSession():
                self.sessions[record.id] = record
            case Slo():
                self.slos[record.id] = record

    @property
    def is_current(self) -> bool:
        return self.course.offering == self.offering.id

    @property
    def ordered_sections(self) -> list[CourseSection]:
        return ordered_sections(self.sections.values())

    @property
    def ordered_ilos(self) -> list[IloRecord]:
        return sorted(self.ilos.values(), key=lambda ilo: natural_order(ilo.code))

    @property
    def ordered_sessions(self) -> list[ClassSession]:
        return sorted(self.sessions.values(), key=lambda session: session.order)

    @property
    def ordered_slos(self) -> list[Slo]:
        places = {session.id: index for index, session in enumerate(self.ordered_sessions)}
        return sorted(
            self.slos.values(),
            key=lambda slo: (
                places[slo.session] if slo.session else len(places),
                natural_order(slo.code or ""),
                slo.text.casefold(),
            ),
        )

    def name_of(self, key: UUID) -> str | None:
        """What pages call one of its sections, ILOs, sessions or objectives."""
        if key in self.sections:
            return self.sections[key].name
        if key in self.sessions:
            return self.sessions[key].title
        if key in self.ilos:
            return shortened(self.ilos[key].label, 80)
        return shortened(self.slos[key].text, 80) if key in self.slos else None

    def session_of(self, slo: Slo) -> ClassSession | None:
        return self.sessions[slo.session] if slo.session else None

    def bloom_title(self, slo: Slo) -> str | None:
        levels = self.frameworks["bloom"].labelled("BloomLevel")
        return levels[slo.bloom.target].title if slo.bloom else None

    @property
    def mapped_entries(self) -> set[str]:
        """The graph's ids of the framework entries that its ILOs and objectives are mapped to."""
        of_ilos = {mapping.node for ilo in self.ilos.values() for mapping in ilo.accepted}
        tags = (tag for slo in self.slos.values() for tag in slo.ume)
        return of_ilos | {tag.node for tag in tags if tag.node and tag.holds}

    @property
    def excess(self) -> str | None:
        """The limit that it is past, if any."""
        limits = (
            ("sections", self.sections, MOST_SECTIONS),
            ("ILOs", self.ilos, MOST_ILOS),
            ("sessions", self.sessions, MOST_SESSIONS),
            ("objectives", self.slos, MOST_SLOS),
        )
        return next((f"{most:,} {name}" for name, part, most in limits if len(part) > most), None)
