"""Finds questions in a document, laid out as teachers lay them out."""
