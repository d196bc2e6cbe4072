from datetime import date
from typing import Self

from pydantic import computed_field, model_validator

from journey_contracts.base import Model, Name
from journey_curriculum.plans.records import Record
from journey_runtime.http import etag_of


class NewTerm(Model):
    name: Name
    school_year: Name | None = None
    """Such as 2026-27. Terms with the same one are counted together."""
    starts: date | None = None
    ends: date | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.starts and self.ends and self.ends < self.starts:
            raise ValueError("a term can't end before it starts")
        return self


class AcademicTerm(Record, NewTerm):
    pass


class TermDetails(AcademicTerm):
    @computed_field  # type: ignore[prop-decorator]
    @property
    def etag(self) -> str:
        return etag_of(self.name, self.school_year, self.starts, self.ends)
