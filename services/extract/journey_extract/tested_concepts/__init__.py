"""Enters in the register the concepts that item-bank has found in questions."""
