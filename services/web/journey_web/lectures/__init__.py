"""What a lecture's page and the lists of lectures show, put together from several services."""
