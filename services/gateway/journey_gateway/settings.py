from pydantic import Field

from journey_runtime.settings import Settings


class GatewaySettings(Settings):
    proxies: int = Field(default=0, ge=0)
    """How many proxies add to X-Forwarded-For. Sign-in limits use it to find a client's address."""
