"""A school's share of Hetionet.

It is worked out whole from the school's concepts each time, so their order can't matter, and only
the blocks that differ from the last time are sent.
"""
