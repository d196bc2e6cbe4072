"""Stored originals are read again by the present parser."""
