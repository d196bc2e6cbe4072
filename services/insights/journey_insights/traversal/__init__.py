"""A bounded walk of the graph, for callers who must never send Cypher."""
