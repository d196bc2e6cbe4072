"""The nightly scan, and what it finds amiss in a school's data."""
