"""Where a topic is taught: the sessions, objectives and questions around its passages."""
