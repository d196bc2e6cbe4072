"""From a service's outbox table to Kafka."""
