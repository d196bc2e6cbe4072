"""Events: their envelope, and their way from an outbox through Kafka to a handler."""
