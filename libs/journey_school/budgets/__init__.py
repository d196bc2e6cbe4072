"""A school's monthly budget, as each service that pays for calls keeps it."""
