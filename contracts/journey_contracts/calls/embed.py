"""What other services ask embed about short texts."""

from uuid import UUID

from pydantic import Field

from journey_contracts.base import Model
from journey_contracts.calls.endpoint import Endpoint

MOST_TEXTS = 256
_LARGEST_BODY = 8 * 1024**2


class NearNamesRequest(Model):
    """embed keeps these before it searches, so of two callers at once, one sees the other's."""

    names: tuple[str, ...] = Field(max_length=MOST_TEXTS)
    least_cosine: float


class NearName(Model):
    name: str
    near: str
    """Another name that the institution has sent, in this call or an earlier one."""
    cosine: float


class NearNames(Model):
    model: str
    pairs: tuple[NearName, ...]
    """Up to five for each name, nearest first."""


class CosinesRequest(Model):
    pairs: tuple[tuple[str, str], ...] = Field(max_length=MOST_TEXTS // 2)


class Cosines(Model):
    model: str
    cosines: tuple[float, ...]
    """In the order of the pairs."""


class VectorsRequest(Model):
    texts: tuple[str, ...] = Field(max_length=MOST_TEXTS)


class Vectors(Model):
    model: str
    vectors: tuple[str, ...]
    """In the order of the texts. Each has length 1, as little-endian 32-bit floats in Base64."""


class IndexedQuestion(Model):
    id: UUID
    stem: str
    key: str


class DuplicatesRequest(Model):
    """Each is compared with those of the course that came before it."""

    course: UUID
    questions: tuple[IndexedQuestion, ...] = Field(default=(), max_length=MOST_TEXTS)
    keep: bool = True
    """Whether later questions are compared with these."""
    forget: tuple[UUID, ...] = ()


class Repeat(Model):
    """An earlier item that a question resembles."""

    item: str
    similarity: float
    is_same: bool
    """It is past the upper threshold, and has the same key."""


class RankingRequest(Model):
    query: str
    chunks: tuple[UUID, ...] = Field(max_length=1000)
    """In the graph's order. They come back in that order fused with the order by vectors."""


NEAR_NAMES = Endpoint(
    "embed", "/internal/names/neighbours", NearNamesRequest, NearNames, callers=("extract",)
)
COSINES = Endpoint(
    "embed", "/internal/texts/cosines", CosinesRequest, Cosines, callers=("extract",)
)
TEXT_VECTORS = Endpoint(
    "embed",
    "/internal/texts/vectors",
    VectorsRequest,
    Vectors,
    callers=("curriculum", "extract", "generation", "item-bank"),
    largest_body=_LARGEST_BODY,
)
# For each text, a score for every USMLE system and discipline, by code. Higher is nearer.
USMLE_SCORES = Endpoint(
    "embed",
    "/internal/texts/usmle-scores",
    VectorsRequest,
    list[dict[str, float]],
    callers=("extract", "item-bank"),
    largest_body=_LARGEST_BODY,
)
# The reply has each question's repeats, by its id.
FIND_DUPLICATES = Endpoint(
    "embed",
    "/internal/questions/repeats",
    DuplicatesRequest,
    dict[UUID, list[Repeat]],
    callers=("generation", "item-bank"),
    largest_body=_LARGEST_BODY,
)
RANK_PASSAGES = Endpoint(
    "embed", "/internal/passages/ranking", RankingRequest, list[UUID], callers=("generation",)
)
