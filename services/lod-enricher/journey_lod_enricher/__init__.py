"""Concepts get standard identifiers."""
