"""IMS QTI 2.1: one file for each item."""
