"""Keeps links, confirmations and relations when a newer parser has read the same file."""
