"""The learning objectives that a document lists."""
