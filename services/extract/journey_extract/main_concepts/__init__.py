"""Which concepts a document is about, and which it only mentions."""
