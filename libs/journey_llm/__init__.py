"""Structured replies from a language model. Only `providers` knows a vendor's API."""
