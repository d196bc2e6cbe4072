"""Files that are written from the code: the schemas and the reference pages."""
