"""Kafka, Neo4j and PostgreSQL on the local machine."""
