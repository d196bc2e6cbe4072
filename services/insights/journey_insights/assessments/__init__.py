"""Assessments of an objective that are no items, such as an OSCE."""
