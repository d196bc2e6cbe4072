"""Files that an outside system sends as upload events."""
