"""Exams whose key the bank has changed since, and marking them again."""
