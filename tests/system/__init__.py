"""A package, so that its stores and services stop when its last test has run."""
