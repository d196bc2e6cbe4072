"""Turns the API's replies into HTML."""
