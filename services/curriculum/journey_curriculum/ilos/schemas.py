from journey_contracts.base import Model, Name, Note
from journey_contracts.courses import MappedFramework


class NewIlo(Model):
    code: Name
    text: Note


class EntryRuling(Model):
    framework: MappedFramework
    code: Name
    accepted: bool = True
    """False takes the mapping away, or turns the suggestion down."""
    edition: Name | None = None
    """The one in which you read the entry. If another is in force, nothing is changed."""
