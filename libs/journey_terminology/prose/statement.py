"""One thing that a text says about one subject."""

from dataclasses import dataclass
from enum import Enum, auto


class Form(Enum):
    DEFINITION = auto()
    """The body is a noun phrase that the subject is: "a hormone that lowers glucose"."""
    PREDICATE = auto()
    """The body starts with the subject's verb: "lowers glucose"."""
    NOTE = auto()
    """The body is a fragment from a slide or a table: "low ferritin, small red cells"."""


@dataclass(frozen=True, slots=True)
class Statement:
    subject: str
    form: Form
    body: str
    quote: str
    """Letter for letter from the text."""
    plural: bool = False
    aliases: tuple[str, ...] = ()
    coined: bool = False
    """The text introduces the subject as a term: "... is called the lumen"."""
    contextual: bool = False
    """It holds under a condition that the body leaves out: "During fasting, ..."."""
    facet: str = ""
    """The label or column that it stands under, such as "Adverse effects"."""
