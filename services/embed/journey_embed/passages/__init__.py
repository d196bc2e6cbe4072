"""The copy of ingest's chunks, with their vectors and their words."""
