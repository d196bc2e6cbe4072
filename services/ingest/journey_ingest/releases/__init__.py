"""Releasing a document's passages to the students of its course."""
