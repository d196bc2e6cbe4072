"""Who is calling, also while accounts is down."""
