"""The lists that ILOs are mapped to: those shipped, and a school's own editions."""
