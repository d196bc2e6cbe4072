"""A roster's headings and words, as schools and their learning systems write them."""

import re

from journey_contracts.roles import Role
from journey_files.spreadsheets.tables import Column, Layout, Row
from journey_files.text.characters import fold_heading

NAME = Column("Name", "Full name, Display name, Student name, Student")
FIRST = Column("First name", "Given name, First, Forename")
LAST = Column("Last name", "Surname, Family name, Last")
EMAIL = Column(
    "Email",
    "Email address, Mail, School email, Student email, SIS Login ID, Login ID",
    required=True,
)
ROLE = Column("Role", "User role, User type")
COURSES = Column("Courses", "Course codes, Course ID, Course number", longest=4000)
DIRECTS = Column("Directs", "Director of, Course director of", longest=4000)
ADVISORS = Column("Advisors", "Advisor email, Adviser, Adviser email", longest=4000)
SECTIONS = Column("Sections", "Section name", longest=4000)
ACTIVE = Column("Active", "Status")
TERM = Column("Term", "Term name, Semester")
COLUMNS = (NAME, FIRST, LAST, EMAIL, ROLE, COURSES, DIRECTS, ADVISORS, ACTIVE, SECTIONS, TERM)
DIRECTOR_WORDS = ("course director", "director", "course_director")
_ROLE_WORDS = {
    Role.ADMIN: ("admin", "administrator", "institution admin"),
    Role.FACULTY: (
        "faculty",
        "teacher",
        "instructor",
        "lecturer",
        "professor",
        "editingteacher",
        "non-editing teacher",
        "teacherenrollment",
        *DIRECTOR_WORDS,
    ),
    Role.ADVISOR: ("advisor", "adviser"),
    Role.STUDENT: ("student", "learner", "studentenrollment"),
}
ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words}
IS_ACTIVE = dict.fromkeys(("yes", "y", "true", "1", "active", "enrolled"), True) | dict.fromkeys(
    ("no", "n", "false", "0", "inactive", "deactivated", "withdrawn"), False
)
# Canvas puts these among the students of a gradebook.
NOT_PEOPLE = ("points possible", "student, test", "test student")
ID_SUFFIX = " ID"
# The system of a column that is called just "ID". It may only number the file's rows.
UNNAMED_SYSTEM = "school"
_OUTSIDE_ID = re.compile(
    r"(?:(.+?)[\s_-]+)?id(?:[\s_-]*(?:number|no\.?|#))?"
    r"|(net|sis|user|student|employee|campus|other)id",
    re.IGNORECASE,
)
# These number a row's course or section, not its person.
_NOT_OF_PEOPLE = re.compile(r"course|section|term|role|class|advis", re.IGNORECASE)
_AS_A_NUMBER = re.compile(r"(\d+)\.00?|(\d{1,3}(?:,\d{3})+)")
_SHORTENED = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")
_BRACKETED = re.compile(r"(?:[^<>]*<)?(?:mailto:)?([^<>]*)>?", re.IGNORECASE)


def _outside_id(heading: str) -> Column | None:
    if (named := _OUTSIDE_ID.fullmatch(heading)) and not _NOT_OF_PEOPLE.search(heading):
        system = named[1] or named[2] or UNNAMED_SYSTEM
        return Column(fold_heading(system.replace("_", " ")) + ID_SUFFIX)
    return None


LAYOUT = Layout(COLUMNS, "Roster, People", further=_outside_id)


def address_in(written: str) -> str:
    bare = _BRACKETED.fullmatch(written)
    return (bare[1] if bare else written).strip().lower()


def outside_id_in(row: Row, column: Column) -> str:
    """As it was typed, where a spreadsheet has taken it for a number."""
    written = row[column]
    if _SHORTENED.fullmatch(written):
        cure = "Format the column as text, and fill it in again."
        row.fault(column, f'"{written}" is an id that a spreadsheet has shortened. {cure}')
    number = _AS_A_NUMBER.fullmatch(written)
    return (number[1] or number[2]).replace(",", "") if number else written


def id_heading(system: str) -> str:
    return f"{system.upper() if len(system) <= 3 else system.capitalize()}{ID_SUFFIX}"
