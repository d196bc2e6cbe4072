"""What exams and generation ask of item-bank."""

from uuid import UUID

from pydantic import ConfigDict

from journey_contracts.base import Model
from journey_contracts.calls.endpoint import Endpoint
from journey_contracts.items import BankCoverage, BankedItem


class ItemsRequest(Model):
    """Some items by id, or those of a course that are drafts or approved and target a concept."""

    items: tuple[UUID, ...] = ()
    course: UUID | None = None
    concept: UUID | None = None


class CoverageRequest(Model):
    course: UUID


class ItemCourseRequest(Model):
    item: UUID


class ItemImageRequest(Model):
    course: UUID
    image: UUID


class ItemImage(Model):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    media_type: str
    data: bytes


# Answers 409 if an item that is named by its id has no key yet.
FIND_ITEMS = Endpoint(
    "item-bank", "/internal/items", ItemsRequest, list[BankedItem], callers=("generation",)
)
COUNT_ITEMS = Endpoint(
    "item-bank", "/internal/coverage", CoverageRequest, BankCoverage, callers=("generation",)
)
# In a person's name. Answers 404 unless that person may see the item.
GET_ITEM_COURSE = Endpoint(
    "item-bank", "/internal/item-course", ItemCourseRequest, UUID, callers=("generation",)
)
GET_ITEM_IMAGE = Endpoint(
    "item-bank", "/internal/images", ItemImageRequest, ItemImage, callers=("exams",)
)
