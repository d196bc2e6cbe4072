"""Proposals from text: what a chunk teaches, before anyone has confirmed it."""
