"""Takes back an import from Ilios, in the opposite order to that in which its parts were added."""

from dataclasses import replace

from journey_curriculum.imports.editions import EDITION, STRANDED
from journey_curriculum.imports.plan_changes import ILOS, MAPPINGS, OBJECTIVES, SESSIONS
from journey_curriculum.imports.undo.courses import courses_with_people, undo_courses
from journey_curriculum.imports.undo.editions import undo_edition
from journey_curriculum.imports.undo.plans import objectives_with_assessments, undo_plans
from journey_files.imports.schemas import ImportRecord
from journey_files.imports.undo import Undo
from journey_runtime import Work
from journey_runtime.http import RequestContext


async def built_upon(ctx: RequestContext, record: ImportRecord) -> set[str]:
    return await courses_with_people(ctx, record) | await objectives_with_assessments(ctx, record)


async def undo_ilios(work: Work, undo: Undo) -> None:
    await undo_plans(work, _only(undo, ILOS, SESSIONS, OBJECTIVES, MAPPINGS))
    outcomes = _only(undo, EDITION, "entries", STRANDED)
    if any(change.id in undo.kept for change in undo.of(ILOS)):
        undo.keep_all(outcomes.changes, "An ILO that stays may be mapped to the program outcomes.")
    else:
        await undo_edition(work, outcomes)
    await undo_courses(work, undo)


def _only(undo: Undo, *kinds: str) -> Undo:
    """What it keeps is noted in the whole."""
    return replace(undo, changes=[change for change in undo.changes if change.what in kinds])
