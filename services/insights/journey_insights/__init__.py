"""The graph answers questions: coverage, compliance and data quality."""
