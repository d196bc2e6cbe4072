"""What the services say to each other: events, the graph's ontology and the item model."""
