"""Attempts become estimates."""
