"""An audit entry in the words that its page shows, which are also those that a search reads."""

import re
from uuid import UUID

from journey_contracts.base import UUID_PATTERN

_ID = re.compile(UUID_PATTERN)
_DIGEST = re.compile(r",? SHA-256 [0-9a-f]{64}")
_ACTIONS = {
    "student.added": "Student added to a course",
    "student.removed": "Student removed from a course",
    "student.exported": "Student's data exported",
    "teacher.added": "Teacher added to a course",
    "teacher.removed": "Teacher removed from a course",
    "director.added": "Made course director",
    "director.removed": "No longer course director",
    "concept.relation-struck": "Relation of a concept struck",
    "exam.extra_time_given": "Extra time given",
    "exam.ruled_on": "Exam question ruled on",
    "mapping_verification.approve": "Mapping verified",
    "mapping_verification.reject": "Mapping rejected",
}
_SUBJECTS = {
    "alias": "outside id",
    "chunks": "passages",
    "class_session": "session",
    "concept_link": "concept",
    "dead_letter": "failed event",
    "doubtful_concept_link": "doubtful concept",
    "flagged_item": "question whose source changed",
    "hetionet": "Hetionet",
    "ilo": "ILO",
    "ilos": "ILOs",
    "institution": "school",
    "item": "question",
    "items": "questions",
    "item_statistics": "question with odd statistics",
    "mcp_key": "MCP key",
    "provider": "sign-in provider",
    "provider_account": "account at the sign-in provider",
    "same_concept": "possible duplicate",
}
_VERBS = {
    "approve": "approved",
    "reject": "rejected",
    "undo": "decision undone",
    "stated": "saved",
}


def action_in_words(action: str) -> str:
    """ "item.approve" is "Question approved"."""
    if action in _ACTIONS:
        return _ACTIONS[action]
    subject, _, verb = action.partition(".")
    text = f"{_SUBJECTS.get(subject, subject)} {_VERBS.get(verb, verb)}"
    text = text.replace("_", " ").replace(".", " ").strip()
    return text[:1].upper() + text[1:]


def note_of(detail: str | None) -> str | None:
    return detail and _DIGEST.sub("", detail)


def mentioned_in(detail: str | None) -> UUID | None:
    found = _ID.search(detail or "")
    return UUID(found[0]) if found else None


def search_words(text: str) -> list[str]:
    """Without the marks that a page puts between an entry's parts, or after a long one."""
    words = (word.strip(":,.…") for word in text.lower().split())
    return [word for word in words if word]
