"""Outside systems: their keys, their topics, their events and the results."""
