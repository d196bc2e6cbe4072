"""The level of a learning objective in Bloom's revised taxonomy."""
