import asyncio
from datetime import datetime
from typing import Annotated
from uuid import UUID

from fastapi import Query

from journey_contracts.base import Model, Name
from journey_contracts.courses import MappedFramework
from journey_insights.compliance.assessments import OtherAssessment
from journey_insights.compliance.colours import (
    CAVEAT,
    Alignment,
    Colour,
    EntryCoverage,
    Mapped,
    align,
    colour_counts,
    editions_of,
)
from journey_insights.compliance.evidence import KINDS, Evidence, Signed, gather_evidence
from journey_insights.compliance.names import Names, names_for
from journey_insights.graph.scope import Narrowed, Narrowing, Scope, ScopeShown, read_scope
from journey_runtime import Problem
from journey_runtime.http import STAFF, Context, RequestContext, Routes

routes = Routes("compliance")

EditionAsked = Annotated[
    Name | None,
    Query(description="By default, that of the first course to end, or else the newest."),
]


class GroupCoverage(Model):
    code: str
    title: str
    colours: dict[Colour, int]


class FrameworkCoverage(Model):
    scope: ScopeShown
    framework: MappedFramework
    name: str
    edition: str
    caveat: str = CAVEAT
    colours: dict[Colour, int]
    groups: list[GroupCoverage]
    entries: list[EntryCoverage]
    in_other_editions: int
    """Mappings that are left out, as this edition lacks their entry."""
    editions: list[str]
    """Those that can be asked for: the newest, and any other that a mapping was made in."""


class Approver(Model):
    id: UUID
    name: str
    at: datetime


class ItemEvidence(Model):
    id: UUID
    version: int
    approved: Approver
    is_sat: bool
    """In any of its versions."""
    sat_version: int | None = None
    """The one that students sat: `version` if they did, or else the latest that they did."""
    is_retired: bool = False
    """It counts because students sat this version while it was in use."""


class ObjectiveEvidence(Model):
    id: UUID
    text: str
    verified: Approver
    items: list[ItemEvidence]
    other_assessments: list[OtherAssessment]


class IloEvidence(Model):
    id: UUID
    course: UUID
    label: str
    """Its course's code and its own."""
    text: str
    approved: Approver
    objectives: list[ObjectiveEvidence]
    unverified_objectives: int
    """Those whose mapping to it waits to be verified. They count for nothing."""
    offering: UUID


class EntryEvidence(Model):
    edition: str
    caveat: str = CAVEAT
    entry: EntryCoverage
    ilos: list[IloEvidence]
    scope: ScopeShown
    other_editions: list[str]
    """Those in which this code means something else, and has mappings of its own."""


async def read_alignment(
    ctx: RequestContext, framework: MappedFramework, asked: Narrowing, edition: str | None
) -> tuple[Scope, Evidence, Alignment]:
    runtime, school = ctx.runtime, ctx.caller.institution
    view, scope = await read_scope(ctx, asked, *KINDS)
    editions, evidence = await asyncio.gather(
        editions_of(runtime, school, framework, scope),
        gather_evidence(runtime, school, view, scope),
    )
    return scope, evidence, align(framework, editions, scope, evidence, edition)


@routes.get("/v1/compliance/{framework}", STAFF)
async def get_compliance(
    framework: MappedFramework, ctx: Context, asked: Narrowed, edition: EditionAsked = None
) -> FrameworkCoverage:
    """Only verified links count, with items that are approved or that students have sat."""
    scope, _, aligned = await read_alignment(ctx, framework, asked, edition)
    return FrameworkCoverage(
        scope=scope.shown,
        framework=framework,
        name=aligned.edition.name,
        edition=aligned.edition.edition,
        colours=colour_counts(aligned.entries),
        groups=[
            GroupCoverage(
                code=code,
                title=title,
                colours=colour_counts(it for it in aligned.entries if it.coverage.group == code),
            )
            for code, title in aligned.edition.groups.items()
        ],
        entries=[each.coverage for each in aligned.entries],
        in_other_editions=aligned.in_other_editions,
        editions=list(aligned.editions),
    )


@routes.get("/v1/compliance/{framework}/evidence", STAFF)
async def get_evidence(
    framework: MappedFramework,
    code: Name,
    ctx: Context,
    asked: Narrowed,
    edition: EditionAsked = None,
) -> EntryEvidence:
    """One entry's ILOs, objectives and items, with who approved each link."""
    scope, evidence, aligned = await read_alignment(ctx, framework, asked, edition)
    wanted = (it for it in aligned.entries if it.coverage.code.casefold() == code.casefold())
    if (entry := next(wanted, None)) is None:
        detail = f"The edition “{aligned.edition.edition}” has no entry {code}."
        raise Problem(404, "not-found", detail)
    names = await names_for(ctx.runtime, ctx.caller.institution, entry.ilos, evidence)
    return EntryEvidence(
        edition=aligned.edition.edition,
        scope=scope.shown,
        entry=entry.coverage,
        other_editions=sorted({*aligned.left_out.get(entry.coverage.code, ())}),
        ilos=[_ilo_evidence(each, evidence, names) for each in entry.ilos],
    )


def _ilo_evidence(mapped: Mapped, evidence: Evidence, names: Names) -> IloEvidence:
    def approver(signed: Signed) -> Approver:
        at = datetime.fromisoformat(signed.at)
        return Approver(id=UUID(signed.by), name=names.person(signed.by), at=at)

    chain = mapped.chain
    objectives = [
        ObjectiveEvidence(
            id=UUID(slo.id),
            text=names.texts.get(slo.id, slo.name),
            verified=approver(verified),
            items=[
                ItemEvidence(
                    id=UUID(each.item),
                    version=each.version,
                    approved=approver(approved),
                    is_sat=each.item in evidence.sat,
                    sat_version=evidence.version_sat(each),
                    is_retired=not each.is_approved,
                )
                for each, approved in items
            ],
            other_assessments=list(evidence.others.get(slo.id, ())),
        )
        for slo, verified, items in chain.objectives
    ]
    return IloEvidence(
        id=UUID(chain.ilo.id),
        course=UUID(chain.ilo.course),
        offering=UUID(chain.ilo.offering),
        label=chain.label,
        text=names.texts.get(chain.ilo.id, ""),
        approved=approver(mapped.approved),
        objectives=objectives,
        unverified_objectives=chain.unverified,
    )
