"""The fixed steps that take a run from a concept, or from an edit, to a draft in the bank."""
