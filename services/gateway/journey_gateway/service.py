from journey_gateway import (
    docs_routes,
    export_routes,
    health_routes,
    mcp_routes,
    proxy_routes,
    topic_routes,
)
from journey_gateway.deps import open_deps
from journey_gateway.settings import GatewaySettings
from journey_runtime import Service

service = Service(
    "gateway",
    settings=GatewaySettings,
    deps=open_deps,
    # The proxy takes every path, so it comes last.
    routes=[
        docs_routes.routes,
        health_routes.routes,
        export_routes.routes,
        topic_routes.routes,
        mcp_routes.routes,
        proxy_routes.routes,
    ],
)
