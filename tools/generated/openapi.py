"""The document that the gateway serves, made with no service running."""

from collections.abc import Sequence

from journey_gateway.document import Document, merge
from journey_runtime import Service
from journey_runtime.server.application import describe


def document(services: Sequence[Service]) -> Document:
    return merge({service.name: describe(*service.routes) for service in services})
