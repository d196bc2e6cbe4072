"""Postgres and Neo4j agree."""
