"""Where terms come from: the starter vocabulary, loaded files and the UMLS API."""
