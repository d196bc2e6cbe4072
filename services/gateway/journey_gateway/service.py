from journey_gateway.deps import open_deps
from journey_gateway.docs import routes as docs
from journey_gateway.health import routes as health
from journey_gateway.mcp_endpoint import routes as mcp
from journey_gateway.proxy import routes as proxy
from journey_gateway.settings import GatewaySettings
from journey_runtime import Service

service = Service(
    "gateway", settings=GatewaySettings, deps=open_deps, routes=[docs, health, mcp, proxy]
)
