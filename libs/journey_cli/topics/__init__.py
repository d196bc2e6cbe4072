"""journey topics: the topics' settings, and who may use each."""
