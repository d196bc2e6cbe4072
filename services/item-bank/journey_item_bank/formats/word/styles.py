"""The paragraph styles of our Word export, by which its text is never taken for its layout."""

from enum import StrEnum


class WordStyle(StrEnum):
    QUESTION = "Journey Question"
    LEAD_IN = "Journey Lead-in"
    COLUMNS = "Journey Option Columns"
    OPTION = "Journey Option"
    RATIONALE = "Journey Rationale"
    REASON = "Journey Option Reason"
    CASE = "Journey Case Reference"
    IMAGES = "Journey Attached Images"
    MISSING_IMAGE = "Journey Missing Image"
    HEADER_CELL = "Journey Table Heading"
    CONTINUED = "Journey Text"


WORD_STYLES = {role.value: role for role in WordStyle}
