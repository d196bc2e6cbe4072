from pydantic import Field

from journey_runtime.settings import Settings


class GatewaySettings(Settings):
    proxies: int = Field(default=0, ge=0)
    """How many proxies in front add to X-Forwarded-For. Limits on sign-in count by that address."""
