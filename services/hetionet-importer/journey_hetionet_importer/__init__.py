"""Concepts get their biomedical neighbourhood."""
