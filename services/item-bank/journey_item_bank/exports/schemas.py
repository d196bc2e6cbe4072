from journey_contracts.base import Model
from journey_item_bank.formats.export_formats import ExportFormat, Loss


class FormatLosses(Model):
    format: ExportFormat
    name: str
    losses: list[Loss]
    """Empty if it holds all that these questions have."""


class ExportPreview(Model):
    questions: int
    formats: list[FormatLosses]
