"""The settings and clients that this service's handlers, jobs and routes are given."""

from journey_notifications.settings import NotificationsSettings
from journey_runtime.mail import MailServer


class Deps:
    def __init__(self, settings: NotificationsSettings) -> None:
        self.settings = settings
        self.mail_server = MailServer(settings)
        self.sends_mail = settings.smtp_url is not None
