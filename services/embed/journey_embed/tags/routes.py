from journey_contracts.calls.embed import USMLE_SCORES, VectorsRequest
from journey_embed.deps import Deps
from journey_runtime import Hopeless, Problem, Unavailable
from journey_runtime.http import Context, Routes

routes = Routes("similarity")


@routes.serve(USMLE_SCORES)
async def score_texts(body: VectorsRequest, ctx: Context[Deps]) -> list[dict[str, float]]:
    try:
        return [await ctx.deps.minilm.usmle_scores(text) for text in body.texts]
    except (Hopeless, Unavailable) as error:
        # A school that embeds with Voyage may lack MiniLM, and its uploads must not wait for it.
        raise Problem(409, "no-tagging-model", str(error)) from error
