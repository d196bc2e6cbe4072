"""The only writer of Neo4j."""
