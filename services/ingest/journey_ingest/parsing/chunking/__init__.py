"""Cutting a document's outline into chunks."""
