from datetime import date

from pydantic import Field, computed_field

from journey_contracts.base import Model
from journey_runtime.http import etag_of


class Spending(Model):
    month: date
    model: str
    calls: int
    input_tokens: int
    output_tokens: int
    dollars: float | None
    """At the configured prices. Null for a model that has none."""


class SchoolBudget(Model):
    monthly_dollars: float | None
    """Null means no limit."""
    spent_dollars: float
    unpriced_calls: int
    """Calls to models with no price, which the sum leaves out."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.monthly_dollars)


class NewBudget(Model):
    monthly_dollars: float | None = Field(ge=0, le=10**9)
    """Null lifts the limit."""
