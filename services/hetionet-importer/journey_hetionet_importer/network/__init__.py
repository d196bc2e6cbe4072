"""Hetionet itself, which all schools share: its files, its arrays and its cross-references."""
