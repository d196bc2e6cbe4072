from pydantic import Field

from journey_runtime.mail import MailSettings
from journey_runtime.settings import Settings


class NotificationsSettings(Settings, MailSettings):
    digest_hour: int = Field(default=12, ge=0, le=23)
    """When the daily digests are sent, in each school's time zone."""
