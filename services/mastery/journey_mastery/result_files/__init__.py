"""Reads exam platforms' exports, and the files of the offline commands. It needs no stack."""
