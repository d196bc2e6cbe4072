"""Class sessions, their objectives, and the ILOs that those fulfill."""
