"""Reports that a dean can hand over, kept as they were issued."""
