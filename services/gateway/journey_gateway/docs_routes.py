"""The API's description and its page, with nothing loaded from another host."""

from importlib.resources import files
from typing import Literal

from fastapi.openapi.docs import get_swagger_ui_html
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse

from journey_gateway.deps import Deps
from journey_runtime.http import ANYONE, Context, Routes

routes = Routes("docs")


@routes.get("/openapi.json", ANYONE, public=False)
async def describe_api(ctx: Context[Deps]) -> JSONResponse:
    return JSONResponse(await ctx.deps.routing.document())


@routes.get("/docs", ANYONE, public=False)
async def show_docs() -> HTMLResponse:
    return get_swagger_ui_html(
        openapi_url="openapi.json",
        title="Journey OS API",
        swagger_js_url="docs/swagger-ui-bundle.js",
        swagger_css_url="docs/swagger-ui.css",
        swagger_favicon_url="docs/favicon.png",
        swagger_ui_parameters={
            "validatorUrl": None,
            "defaultModelsExpandDepth": 0,
            "showExtensions": True,
        },
    )


@routes.get("/docs/{name}", ANYONE, public=False)
async def send_docs_asset(
    name: Literal["swagger-ui-bundle.js", "swagger-ui.css", "favicon.png"],
) -> FileResponse:
    return FileResponse(str(files("fastapi_offline") / "static" / name))
