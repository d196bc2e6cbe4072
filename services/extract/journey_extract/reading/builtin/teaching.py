"""What the reader finds, before it is tagged and proposed."""

from dataclasses import dataclass

from journey_contracts.concepts import Coverage
from journey_contracts.documents import Chunk
from journey_extract.reading.builtin.glossary import Concept


@dataclass(frozen=True)
class Teaching:
    chunk: Chunk
    concept: Concept
    quote: str
    coverage: Coverage
    confidence: float
