"""Whether, and in which passages, a topic is taught."""
