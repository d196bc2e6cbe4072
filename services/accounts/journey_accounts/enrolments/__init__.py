"""Who teaches, advises and is enrolled, and how that follows a course's terms."""
