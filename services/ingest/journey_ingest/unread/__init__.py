"""The documents that search does not have, so that no one takes its silence for an answer."""
