"""The routes under which a service lists its own imports, and undoes them."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar
from uuid import UUID

from journey_contracts.imports import History
from journey_files.imports import store
from journey_files.imports.names import Names, with_importers, with_people
from journey_files.imports.schemas import ImportRecord, PastChange, UndoAsked, UndoReport
from journey_files.imports.undo import ImportKind, undo_import
from journey_runtime import not_found
from journey_runtime.http import (
    ADMIN,
    Confirmed,
    Context,
    Page,
    Paging,
    RequestContext,
    Routes,
    Rule,
    Window,
)
from journey_school.people import names_of

Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])

HISTORY_OF: dict[str, History] = {
    "curriculum": "curriculum",
    "accounts": "people",
    "mastery": "results",
    "item-bank": "items",
}
_FIRST_PAGE = Window(None, 200)


def history_routes(
    history: History, kinds: Sequence[ImportKind], rule: Rule = ADMIN, names: Names = names_of
) -> Routes:
    """`rule` admits everyone whom any of the kinds admits."""
    routes = Routes("imports and exports")
    path = f"/v1/import-history/{history}"
    by_name = {kind.name: kind for kind in kinds}

    def named(endpoint: Endpoint) -> Endpoint:
        """An operation's id is its function's name, and no two services may share one."""
        verb, _, rest = endpoint.__name__.partition("_")
        endpoint.__name__ = f"{verb}_{history}_{rest}"
        return endpoint

    def kinds_for(ctx: RequestContext) -> list[str]:
        return [kind.name for kind in kinds if kind.rule.allows(ctx.caller)]

    async def visible(ctx: RequestContext, import_id: UUID) -> ImportRecord:
        async with ctx.work() as work:
            record = await store.import_record(work, import_id)
        if record is None or record.kind not in kinds_for(ctx):
            raise not_found("import")
        courses = ctx.caller.visible_courses
        if courses is not None and not set(courses) & set(record.courses):
            raise not_found("import")
        return record

    async def with_names(ctx: RequestContext, report: UndoReport) -> UndoReport:
        return report.model_copy(update={"items": await with_people(ctx, report.items, names)})

    @routes.get(path, rule)
    @named
    async def list_imports(
        ctx: Context, window: Paging, course: UUID | None = None
    ) -> Page[ImportRecord]:
        """Those that were applied, the latest first."""
        courses = ctx.caller.visible_courses
        if course is not None:
            if not ctx.caller.may_see(course):
                raise not_found("course")
            courses = (course,)
        async with ctx.work() as work:
            records = await store.import_records(work, window, kinds_for(ctx), courses)
        return window.page(await with_importers(ctx, records, names))

    @routes.get(path + "/{import_id}", rule)
    @named
    async def get_import(import_id: UUID, ctx: Context) -> ImportRecord:
        record = await visible(ctx, import_id)
        return (await with_importers(ctx, [record], names))[0]

    @routes.get(path + "/{import_id}/changes", rule)
    @named
    async def list_import_changes(
        import_id: UUID, ctx: Context, window: Paging
    ) -> Page[PastChange]:
        """Each with its old and new values. Those about a student go when they are erased."""
        await visible(ctx, import_id)
        async with ctx.work() as work:
            changes = await store.past_changes(work, import_id, window)
        return window.page(await with_people(ctx, changes, names))

    @routes.get(path + "/{import_id}/undo", rule)
    @named
    async def preview_import_undo(import_id: UUID, ctx: Context, window: Paging) -> UndoReport:
        """What an undo would take back, what would stay, and why. It changes nothing."""
        record = await visible(ctx, import_id)
        report = await undo_import(ctx, by_name[record.kind], record, window, apply=False)
        return await with_names(ctx, report)

    @routes.post(path + "/{import_id}/undo", rule)
    @named
    async def post_import_undo(
        import_id: UUID, ctx: Context, body: UndoAsked | None = None, confirm: Confirmed = False
    ) -> UndoReport:
        """What has been changed or built upon since stays. Sending it twice does no more."""
        record = await visible(ctx, import_id)
        shown = body.shown if body else None
        kind = by_name[record.kind]
        report = await undo_import(
            ctx, kind, record, _FIRST_PAGE, apply=True, shown=shown, confirm=confirm
        )
        return await with_names(ctx, report)

    return routes
