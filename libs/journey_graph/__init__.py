"""The connection to Neo4j, and how patches are laid out in it."""
