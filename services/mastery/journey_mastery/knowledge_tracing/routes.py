from journey_mastery.knowledge_tracing import store
from journey_mastery.knowledge_tracing.jobs import FitModels
from journey_mastery.knowledge_tracing.schemas import Fit, NewFit
from journey_runtime import Work
from journey_runtime.http import ADMIN, Context, Routes
from journey_runtime.jobs.store import job_status

routes = Routes("mastery")


@routes.get("/v1/mastery-model", ADMIN)
async def get_mastery_model(ctx: Context) -> Fit:
    async with ctx.work() as work:
        return await _status(work)


@routes.post("/v1/mastery-model/fits", ADMIN, status=202)
async def fit_mastery_model(ctx: Context, body: NewFit | None = None) -> Fit:
    """Fits it now, as each night does, and calibrates the items. It can also change the model."""
    job = FitModels(model=body.model if body else None)
    async with ctx.work() as work:
        await work.queue_unless_waiting(job)
        work.audit("mastery_model.fitted", work.institution, detail=job.model)
        await work.flush()
        return await _status(work)


async def _status(work: Work) -> Fit:
    is_fitting, problem = await job_status(work, FitModels)
    return Fit(**await store.fit_summary(work), is_fitting=is_fitting, problem=problem)
