"""From Kafka to a service's handlers, so that each event takes effect exactly once."""
