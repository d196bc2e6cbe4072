from pydantic import field_validator

from journey_runtime.settings import PublicSettings, Settings


class WebSettings(Settings, PublicSettings):
    @field_validator("service_urls")
    @classmethod
    def _name_the_gateway(cls, urls: dict[str, str]) -> dict[str, str]:
        if "gateway" not in urls:
            raise ValueError("must have a URL for gateway")
        return urls
