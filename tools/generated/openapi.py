"""The document that the gateway serves, made with no service running."""

from collections.abc import Sequence

from journey_gateway.document import Document, merge
from journey_runtime.http.application import describe
from journey_runtime.service import Service


def document(services: Sequence[Service]) -> Document:
    return merge({service.name: describe(service.routes) for service in services})
