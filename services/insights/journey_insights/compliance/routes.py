import asyncio
from datetime import datetime
from typing import Annotated
from uuid import UUID

from fastapi import Query
from more_itertools import first_true, map_reduce

from journey_contracts.base import Name
from journey_contracts.courses import MappedFramework
from journey_insights.compliance import colours, schemas
from journey_insights.compliance.evidence import KINDS, ChainEvidence, SignOff, gather_evidence
from journey_insights.compliance.names import CitedNames, names_for
from journey_insights.deps import Deps
from journey_insights.graph.scope import CourseScope, ScopeFilter, ScopeQuery, read_scope
from journey_runtime import Problem
from journey_runtime.http import STAFF, Context, RequestContext, Routes

routes = Routes("compliance")

EditionQuery = Annotated[
    Name | None,
    Query(description="By default, that of the first course to end, or else the newest."),
]


async def read_alignment(
    ctx: RequestContext[Deps], framework: MappedFramework, filters: ScopeFilter, edition: str | None
) -> tuple[CourseScope, ChainEvidence, colours.FrameworkAlignment]:
    view, scope = await read_scope(ctx, filters, *KINDS)
    editions, evidence = await asyncio.gather(
        colours.editions_of(ctx, framework, scope), gather_evidence(ctx, view, scope)
    )
    return scope, evidence, colours.align(framework, editions, scope, evidence, edition)


@routes.get("/v1/compliance/{framework}", STAFF)
async def get_compliance(
    framework: MappedFramework,
    ctx: Context[Deps],
    filters: ScopeQuery,
    edition: EditionQuery = None,
) -> schemas.FrameworkCoverage:
    """Only verified links count, with items that are approved or that students have sat."""
    scope, _, aligned = await read_alignment(ctx, framework, filters, edition)
    by_group = map_reduce(aligned.entries, lambda entry: entry.coverage.group)
    return schemas.FrameworkCoverage(
        scope=scope.shown,
        framework=framework,
        name=aligned.edition.name,
        edition=aligned.edition.edition,
        colours=colours.colour_counts(aligned.entries),
        groups=[
            schemas.GroupCoverage(
                code=code, title=title, colours=colours.colour_counts(by_group.get(code, ()))
            )
            for code, title in aligned.edition.groups.items()
        ],
        entries=[entry.coverage for entry in aligned.entries],
        in_other_editions=aligned.in_other_editions,
        editions=list(aligned.editions),
    )


@routes.get("/v1/compliance/{framework}/evidence", STAFF)
async def get_evidence(
    framework: MappedFramework,
    code: Name,
    ctx: Context[Deps],
    filters: ScopeQuery,
    edition: EditionQuery = None,
) -> schemas.EntryEvidence:
    """One entry's ILOs, objectives and items, with who approved each link."""
    scope, evidence, aligned = await read_alignment(ctx, framework, filters, edition)
    wanted = code.casefold()
    entry = first_true(aligned.entries, pred=lambda entry: entry.coverage.code.casefold() == wanted)
    if entry is None:
        detail = f"The edition “{aligned.edition.edition}” has no entry {code}."
        raise Problem(404, "not-found", detail)
    names = await names_for(ctx, entry.ilos, evidence, required=False)
    return schemas.EntryEvidence(
        edition=aligned.edition.edition,
        scope=scope.shown,
        entry=entry.coverage,
        other_editions=sorted({*aligned.left_out.get(entry.coverage.code, ())}),
        ilos=[_ilo_evidence(mapped, evidence, names) for mapped in entry.ilos],
    )


def _ilo_evidence(
    mapped: colours.MappedChain, evidence: ChainEvidence, names: CitedNames
) -> schemas.IloEvidence:
    def approver(signed: SignOff) -> schemas.Approver:
        at = datetime.fromisoformat(signed.at)
        return schemas.Approver(id=UUID(signed.by), name=names.person(signed.by), at=at)

    chain = mapped.chain
    objectives = [
        schemas.ObjectiveEvidence(
            id=UUID(slo.id),
            text=names.texts.get(slo.id, slo.name),
            verified=approver(verified),
            items=[
                schemas.ItemEvidence(
                    id=UUID(item.item),
                    version=item.version,
                    approved=approver(approved),
                    is_sat=item.item in evidence.sat,
                    sat_version=evidence.version_sat(item),
                    is_retired=not item.is_approved,
                )
                for item, approved in items
            ],
            other_assessments=list(evidence.others.get(slo.id, ())),
        )
        for slo, verified, items in chain.objectives
    ]
    return schemas.IloEvidence(
        id=UUID(chain.ilo.id),
        course=UUID(chain.ilo.course),
        offering=UUID(chain.ilo.offering),
        label=chain.label,
        text=names.texts.get(chain.ilo.id, ""),
        approved=approver(mapped.approved),
        objectives=objectives,
        unverified_objectives=chain.unverified,
    )
