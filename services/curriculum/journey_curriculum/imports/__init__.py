"""Imports from spreadsheets, their undoing, and exports in the same columns."""
