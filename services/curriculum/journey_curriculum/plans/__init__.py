"""A plan is all that one offering of a course holds: sections, ILOs, sessions and SLOs.

Every change loads the plan, changes it in memory, and saves what differs. The graph's patches
and the queue's tasks are worked out from the plan, so neither can drift from it.
"""
