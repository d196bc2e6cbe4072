"""Downloading questions, and what each format will lose of them."""
