"""Imports from spreadsheets, and exports in the same columns. An import removes nothing."""
