"""The copy of extract's concepts, and of what each chunk teaches."""
