"""A Word or text file as the lines that a person reads, each with its number or letter."""
