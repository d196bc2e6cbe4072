"""Each student's mastery of each concept."""
