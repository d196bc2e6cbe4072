from uuid import UUID

from journey_contracts.base import Model


class StoredImage(Model):
    id: UUID
    url: str
    media_type: str
