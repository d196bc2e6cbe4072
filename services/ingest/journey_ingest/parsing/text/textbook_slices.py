"""A slice: part of a textbook as JSON, which says where in the book it starts."""

import json
import re
import unicodedata

from pydantic import Field, ValidationError, field_validator

from journey_contracts.base import Model
from journey_files.documents.model import UnreadableDocument

SLUG_RULE = "1 to 200 printable characters"
_LONGEST_SLUG = 200
_LARGEST_START = 2**53  # past this, JSON's numbers are not exact
_OPENS_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*["\']')
_OWN_KEY = re.compile(r"""["'](?:slug|slice_token_start)["']\s*:""")
_SHAPE = 'A slice is one JSON object: {"slug": "book", "text": "…", "slice_token_start": 0}.'
_RULES = {
    "slug": f"a string of {SLUG_RULE}",
    "text": "a string that is not blank",
    "slice_token_start": "a whole number, 0 or more",
}


class JsonSlice(Model):
    slug: str
    text: str
    slice_token_start: int = Field(ge=0, le=_LARGEST_START)

    @field_validator("slug")
    @classmethod
    def _is_a_slug(cls, slug: str) -> str:
        if not is_slug(slug):
            raise ValueError
        return slug

    @field_validator("text", "slice_token_start", mode="before")
    @classmethod
    def _says_something(cls, value: object) -> object:
        if isinstance(value, bool) or (isinstance(value, str) and not value.strip()):
            raise ValueError
        return value


def slice_in(text: str, suffix: str) -> JsonSlice | None:
    """None for text that is not meant as one."""
    if suffix != ".json" and not (_OPENS_JSON.match(text) and _OWN_KEY.search(text)):
        return None
    try:
        # Not strict, since a line break typed inside a string can mean only one thing.
        fields = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        raise UnreadableDocument(f"The JSON is broken at {where}: {error.msg}. {_SHAPE}") from None
    except (RecursionError, ValueError):
        fields = None
    if not isinstance(fields, dict) or not fields.keys() & _RULES.keys():
        raise UnreadableDocument(f"The file is JSON, but not a slice of a textbook. {_SHAPE}")
    try:
        return JsonSlice.model_validate(fields)
    except ValidationError as error:
        faults = [_fault(str(detail["loc"][0]), fields) for detail in error.errors()]
        raise UnreadableDocument(f"In the slice, {', and '.join(faults)}. {_SHAPE}") from None


def _fault(key: str, fields: dict[str, object]) -> str:
    return f'"{key}" must be {_RULES[key]}' if key in fields else f'"{key}" is missing'


def is_slug(text: str) -> bool:
    return bool(text.strip()) and len(text) <= _LONGEST_SLUG and text.isprintable()


def slug_of(name: str) -> str:
    words = re.findall(r"\w+", unicodedata.normalize("NFC", name).lower())
    return "-".join(words)[:_LONGEST_SLUG] or "book"
