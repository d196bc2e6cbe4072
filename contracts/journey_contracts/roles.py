"""Who can hold a token."""

from enum import StrEnum


class Role(StrEnum):
    SUPER_ADMIN = "super_admin"
    ADMIN = "admin"
    FACULTY = "faculty"
    ADVISOR = "advisor"
    STUDENT = "student"
    SERVICE = "service"
